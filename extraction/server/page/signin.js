// Signing in by a link or a key, and claiming a workspace.

import { get, post, session } from "./api.js";
import { fill, h } from "./dom.js";

/** Resolves, once the browser is signed in, with who it is. */
export async function signIn(main) {
  const [, kind, secret] = location.hash.match(/^#(sign-in|claim)=(\w+)$/) ?? [];
  if (kind === "claim") await claim(main, secret);
  // `metaviews review` names the queue's view and batch in the link's query.
  if (kind) history.replaceState(null, "", location.search ? `/#/queue${location.search}` : "/");
  let problem = "";
  if (kind === "sign-in") await begin(secret).catch((error) => (problem = error.message));
  const me = session.get() && (await get("/me").catch(() => null));
  if (me) return me;
  await ask(main, {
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

async function claim(main, secret) {
  const { key } = await ask(main, {
    title: "Claim this workspace",
    advice: "You become its owner. What you do is recorded under this name.",
    field: h("input", { "aria-label": "Your name", placeholder: "Your name" }),
    submit: (name) => post("/claim", { secret, name }),
  });
  await ask(main, {
    title: "Keep your key",
    label: "I have saved it",
    advice: "It is how you sign in from now on, and it is shown only this once.",
    field: h("input", { "aria-label": "Your key", readonly: true, value: key }),
    submit: begin,
  });
}

function ask(main, { title, label = title, advice, field, submit, problem = "" }) {
  return new Promise((resolve) => {
    const complaint = h("p.complaint", { role: "alert" }, problem);
    const onsubmit = (event) => {
      event.preventDefault();
      submit(field.value.trim()).then(resolve, (error) => fill(complaint, error.message));
    };
    const logo = h("img", { src: "/assets/icon.svg", alt: "" });
    field.required = true;
    fill(main, h("form.card.gate", { onsubmit }, logo, h("h1", title), h("p", advice), field, h("button.primary", label), complaint));
    field.select();
    field.focus();
  });
}
