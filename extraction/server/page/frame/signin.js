// Signing in by a link or a key, and claiming a workspace.

import { get, post, session } from "../base/api.js";
import { fill, form, h } from "../base/dom.js";
import { kept } from "../base/kept.js";

/** The server cannot show an owner's key again, so the browser keeps it until its owner says that they have it. */
const unsavedKey = kept(localStorage, "unsaved-owner-key");

/** Resolves, once the browser is signed in, with who it is. */
export async function signIn(main) {
  const [, kind, secret] = location.hash.match(/^#(sign-in|claim)=(\w+)$/) ?? [];
  if (kind === "claim") await claim(main, secret);
  // `metaviews review` names the queue's view and batch in the link's query.
  if (kind) history.replaceState(null, "", location.search ? `/#/queue${location.search}` : "/");
  if (unsavedKey.get()) await handOverKey(main);
  let problem = "";
  if (kind === "sign-in") await begin(secret).catch((error) => (problem = error.message));
  const me = session.get() && (await get("/me").catch(() => null));
  if (me) return me;
  await prompt(main, {
    title: "Sign in",
    advice: ["Paste your key. On the server's own machine, ", h("code", "metaviews review"), " signs you in."],
    field: h("input", { type: "password", "aria-label": "Key", placeholder: "mv_…", autocomplete: "current-password" }),
    problem,
    submit: begin,
  });
  return get("/me");
}

async function begin(secret) {
  session.set((await post("/session", { secret })).session);
}

function claim(main, secret) {
  return prompt(main, {
    title: "Claim this workspace",
    advice: "You become its owner. What you do is recorded under this name.",
    field: h("input", { "aria-label": "Your name", placeholder: "Your name" }),
    submit: async (name) => unsavedKey.set((await post("/claim", { secret, name })).key),
  });
}

async function handOverKey(main) {
  // Enter, pressed once too often on the last form, must not say that the key is saved.
  const saved = h("label", h("input", { type: "checkbox", required: true }), " I have saved it somewhere safe");
  await prompt(main, {
    title: "Keep your key",
    label: "Go on",
    advice: "It is how you sign in from now on, and it is shown only until you go on.",
    field: h("input", { "aria-label": "Your key", readonly: true, value: unsavedKey.get() }),
    extra: saved,
    submit: (key) => begin(key).catch(unlessRevoked),
  });
  unsavedKey.clear();
}

function unlessRevoked(error) {
  if (error.status !== 401) throw error;
}

function prompt(main, { title, label = title, advice, field, extra, submit, problem = "" }) {
  return new Promise((resolve) => {
    const logo = h("img", { src: "/assets/icon.svg", alt: "" });
    const content = [logo, h("h1", title), h("p", advice), field, extra, h("button.primary", label)];
    const element = form("form.card.gate", () => submit(field.value.trim()).then(resolve), content);
    fill(element.querySelector(".complaint"), problem);
    field.required = true;
    fill(main, element);
    field.select();
    field.focus();
  });
}
