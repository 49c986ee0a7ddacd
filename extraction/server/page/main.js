// The frame: signing in, the bar, the keyboard, and which screen is shown.
// A screen is an async function that returns {element, keys, onEvent, onShow, onLeave}; all but the first are optional.

import { activityScreen } from "./activity.js";
import { call, follow, get, session } from "./api.js";
import { auditScreen } from "./audit.js";
import { button, debounced, dialog, empty, fill, h, number, toast } from "./dom.js";
import { gridScreen, queueScreen } from "./lists.js";
import { rowScreen } from "./row.js";
import { signIn } from "./signin.js";
import { address, go, may, state } from "./state.js";
import { uploadScreen } from "./upload.js";
import { usageScreen } from "./usage.js";

const SCREENS = {
  queue: { open: queueScreen, tab: "Queue", key: "q" },
  grid: { open: gridScreen, tab: "Grid", key: "g" },
  upload: { open: uploadScreen, tab: "Upload", key: "o", needs: "write" },
  audit: { open: auditScreen, tab: "Audit sample", key: "s" },
  usage: { open: usageScreen, tab: "Usage", key: "t" },
  activity: { open: activityScreen, tab: "Activity", key: "l" },
  row: { open: rowScreen },
};
const main = document.getElementById("screen");
const light = h("span.light", { role: "img" });
const waiting = h("span.count");
let current = {};
let visit = 0;

const tabs = () => Object.entries(SCREENS).filter(([, { tab, needs }]) => tab && may(needs ?? "read"));

/** Each key that works now: [what it does, or null for a second key to the same end; the action]. */
function keys() {
  const places = tabs().map(([name, { key, tab }]) => [key, [`Go to ${tab.toLowerCase()}`, () => go(name)]]);
  return { ...current.keys, ...Object.fromEntries(places), "?": ["Show these keys", showKeys] };
}

function showKeys() {
  const described = Object.entries(keys()).filter(([, [meaning]]) => meaning);
  const lines = described.map(([key, [meaning, , label]]) => h("div", h("dt", h("kbd", label ?? key)), h("dd", meaning)));
  dialog("Keys", h("dl.keys", lines));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (document.querySelector("dialog[open]")) return;
  if (event.target.matches("input:not([type=checkbox], [type=file]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Enter" && event.target.matches("button, a, input")) return;
  const action = keys()[event.key]?.[1];
  if (!action) return;
  event.preventDefault();
  // A key held down must not approve row after row.
  if (!event.repeat || /^(j|k|Arrow)/.test(event.key)) action();
}

function drawBar(screen) {
  const choose = (event) => go(SCREENS[screen].tab ? screen : "queue", { view: event.target.value });
  const options = state.views.map((view) => h("option", { value: view.name, selected: view === state.view }, view.name));
  const links = tabs().map(([name, { tab }]) =>
    h("a", { href: address(name), "aria-current": name === screen && "page" }, tab, name === "queue" && waiting),
  );
  const signOut = () => call("DELETE", "/session").finally(signedOut);
  fill(
    document.getElementById("bar"),
    h("span.brand", h("img", { src: "/assets/icon.svg", alt: "" }), "Metadata Views"),
    options.length > 0 && h("select", { "aria-label": "View", onchange: choose }, options),
    h("nav", links),
    light,
    h("span.faint", `${state.me.name} · ${state.me.role}`),
    button("Keys", "?", showKeys, "quiet"),
    button("Sign out", null, signOut, "quiet"),
  );
  fill(waiting, number(state.view?.rows?.review ?? 0));
}

async function loadViews(name = state.view?.name) {
  state.views = await get("/views");
  state.view = state.views.find((view) => view.name === name) ?? state.views[0];
  fill(waiting, number(state.view?.rows?.review ?? 0));
}

async function show() {
  if (/^#(sign-in|claim)=/.test(location.hash)) return location.reload();
  const [path, query] = location.hash.slice(2).split("?");
  const screen = Object.hasOwn(SCREENS, path ?? "") ? path : may("read") ? "queue" : "upload";
  const parameters = new URLSearchParams(query);
  const mine = ++visit;
  current.onLeave?.();
  current = {};
  const next = await open(screen, parameters).catch((error) => {
    if (error.status === 401) signedOut();
    return { element: empty("This cannot be shown", error.message) };
  });
  if (mine !== visit) return next.onLeave?.();
  current = next;
  drawBar(screen);
  fill(main, current.element);
  current.onShow?.();
}

async function open(screen, parameters) {
  await loadViews(parameters.get("view") ?? undefined);
  if (state.view) return SCREENS[screen].open(parameters);
  return { element: empty("No view yet", "Run one first, such as ", h("code", "metaviews run invoices inbox/"), ".") };
}

function signedOut() {
  session.clear();
  location.reload();
}

async function start() {
  state.me = await signIn(main);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", show);
  // A file dropped anywhere else would be opened by the browser in place of this page.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  if (may("read")) await listen();
  await show();
}

async function listen() {
  const recount = debounced(() => (state.view ? loadViews() : show()), 300);
  const onConnection = (live) => {
    light.className = live ? "light live" : "light";
    light.title = light.ariaLabel = live ? "Live" : "Not connected";
  };
  const onEvent = (event) => {
    recount();
    current.onEvent?.(event);
  };
  follow((await get("/events")).cursor, onEvent, onConnection);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.status === 401) signedOut();
  else toast(event.reason.message, { error: true });
});
start();
