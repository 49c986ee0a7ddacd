// The bar at the top: the view, the tabs, and who is signed in.

import { call } from "../base/api.js";
import { button, fill, h, menu, number } from "../base/dom.js";
import { address, go, may, signedOut, state } from "../base/state.js";

const NEW_VIEW = ""; // no view has this name
const light = h("span.light", { role: "img", hidden: true });
const waiting = h("span.count");

addEventListener("views", () => fill(waiting, number(state.view?.rows?.review ?? 0)));

export function drawBar(screen, tabs, showShortcuts) {
  const link = ([name, { tab }]) =>
    h("a", { href: address(name), "aria-current": name === screen && "page" }, tab, name === "queue" && waiting);
  const signOut = () => call("DELETE", "/session").finally(signedOut);
  const hasTab = tabs.some(([name]) => name === screen);
  fill(
    document.getElementById("bar"),
    h("a.brand", { href: "#/" }, h("img", { src: "/assets/icon.svg", alt: "" }), h("span", "Metadata Views")),
    state.views.length > 0 && viewMenu(screen, hasTab ? screen : "queue"),
    h("nav", tabs.map(link)),
    light,
    h("span.faint.who", `${state.me.name} · ${state.me.role}`),
    h("span.wide-only", button("Shortcuts", "?", showShortcuts, "quiet")),
    button("Sign out", null, signOut, "quiet"),
  );
}

function viewMenu(screen, destination) {
  const options = state.views.map((view) => [view.name, view.name]);
  if (may("define")) options.push([NEW_VIEW, "New view…"]);
  const choose = (view) => (view === NEW_VIEW ? go("new") : go(destination, { view }));
  return menu("View", options, screen === "new" ? NEW_VIEW : state.view.name, choose);
}

export function showConnection(live) {
  light.hidden = false;
  light.classList.toggle("live", live);
  light.title = light.ariaLabel = live ? "Live" : "Not connected";
}
