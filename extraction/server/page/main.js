// Which screen is shown. A screen is an async function that returns {element, keys, onText, onEvent, onShow, onLeave};
// all but the first are optional.

import { follow, get } from "./base/api.js";
import { button, throttled, empty, fill, h } from "./base/dom.js";
import { listenToKeys } from "./base/keyboard.js";
import { dialog, toast, toastOffersUndo, undoFromToast } from "./base/overlays.js";
import { go, loadViews, may, reopen, signedOut, state } from "./base/state.js";
import { drawBar, showConnection } from "./frame/bar.js";
import { checkServer, watchServer } from "./frame/outage.js";
import { signIn } from "./frame/signin.js";
import { gridScreen, queueScreen } from "./lists/screen.js";
import { rowScreen } from "./row/screen.js";
import { accessScreen } from "./screens/access.js";
import { activityScreen } from "./screens/activity.js";
import { auditScreen } from "./screens/audit.js";
import { columnsScreen } from "./screens/columns.js";
import { newViewScreen } from "./screens/new-view.js";
import { uploadScreen } from "./screens/upload.js";
import { usageScreen } from "./screens/usage.js";

const SCREENS = {
  queue: { open: queueScreen, tab: "Queue", key: "q" },
  grid: { open: gridScreen, tab: "Grid", key: "g" },
  upload: { open: uploadScreen, tab: "Upload", key: "o", needs: "write" },
  columns: { open: columnsScreen, tab: "Columns", needs: "define" },
  audit: { open: auditScreen, tab: "Audit", key: "s" },
  usage: { open: usageScreen, tab: "Usage", key: "t" },
  activity: { open: activityScreen, tab: "Activity", key: "l" },
  access: { open: accessScreen, tab: "Keys", needs: "manage", withoutView: true },
  new: { open: newViewScreen, withoutView: true },
  row: { open: rowScreen },
};
const RECOUNT_DELAY = 500; // milliseconds, so that a burst of events costs one request
const main = document.getElementById("screen");
let current = {};
let visit = 0;

function tabs() {
  const offered = ({ tab, needs, withoutView }) => tab && may(needs ?? "read") && (state.view || withoutView);
  return Object.entries(SCREENS).filter(([, screen]) => offered(screen));
}

/** The keys that work now. */
function commands() {
  const all = { ...current.keys };
  if (toastOffersUndo()) all.u = { does: "Undo", act: undoFromToast, alone: true };
  for (const [name, { key, tab }] of tabs()) {
    if (key) all[key] = { does: `Go to ${tab.toLowerCase()}`, act: () => go(name), alone: !!current.onText };
  }
  return { ...all, "?": { does: "Show these shortcuts", act: showShortcuts } };
}

function showShortcuts() {
  const described = Object.entries(commands()).filter(([, { does }]) => does);
  const lines = described.map(([key, { does, label }]) => h("div", h("dt", h("kbd", label ?? key)), h("dd", does)));
  dialog("Shortcuts", h("dl.keys", lines));
}

async function show() {
  if (/^#(sign-in|claim)=/.test(location.hash)) return location.reload();
  const [path, query] = location.hash.slice(2).split("?");
  const name = Object.hasOwn(SCREENS, path) ? path : may("read") ? "queue" : "upload";
  const mine = ++visit;
  current.onLeave?.();
  current = {};
  main.inert = true; // the old screen stays in sight until the new one is ready, but can no longer be used
  const next = await open(name, new URLSearchParams(query)).catch(cannotBeShown);
  if (mine !== visit) return next.onLeave?.();
  current = next;
  drawBar(name, tabs(), showShortcuts);
  fill(main, current.element);
  main.inert = false;
  current.onShow?.();
}

async function open(name, parameters) {
  await loadViews(parameters.get("view"));
  if (state.view || SCREENS[name].withoutView) return SCREENS[name].open(parameters);
  if (may("define")) return newViewScreen();
  return { element: empty("No view yet", "An admin or the owner can make one, here in this page."), onEvent: reopen };
}

function cannotBeShown(error) {
  if (error.status === 401) signedOut();
  return { element: empty("This cannot be shown", error.message, h("br"), button("Try again", null, reopen)) };
}

async function listen() {
  const recount = throttled(() => loadViews().catch(checkServer), RECOUNT_DELAY);
  const onEvent = (event) => {
    recount();
    if (event.type.startsWith("run.")) checkServer();
    current.onEvent?.(event);
  };
  const onConnection = (live) => {
    showConnection(live);
    checkServer();
  };
  follow((await get("/events")).cursor, onEvent, onConnection);
}

async function start() {
  state.me = await signIn(main);
  listenToKeys(() => current, commands);
  addEventListener("hashchange", show);
  // A file dropped anywhere else would be opened by the browser in place of this page.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  if (may("read")) await listen();
  watchServer();
  await show();
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason.status === 401) signedOut();
  else toast(event.reason.message, { error: true });
  if (event.reason.expected) event.preventDefault(); // a bug of ours still reaches the console
});
start();
