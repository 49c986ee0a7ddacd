// What lies over a screen: a passing message, or a dialog.

import { button, fill, h } from "./dom.js";

const BRIEFLY = 6000; // milliseconds
const LONGER = 12000; // for an error, and for a message that offers to undo
let timer;
let undoing = null;

/** `undo` can be had for as long as the message shows, and no longer. */
export function toast(message, { error = false, undo = null } = {}) {
  dismissToast();
  undoing = undo;
  const action = undo && button("Undo", "u", undoFromToast, "quiet");
  fill(document.getElementById("toast"), h(error ? "div.error" : "div", h("span", message), action));
  timer = setTimeout(dismissToast, error || undo ? LONGER : BRIEFLY);
}

export function dismissToast() {
  clearTimeout(timer);
  undoing = null;
  fill(document.getElementById("toast"));
}

export const toastOffersUndo = () => undoing !== null;

export function undoFromToast() {
  const undo = undoing;
  dismissToast();
  return undo?.();
}

/** Open it in answer to a key or a click, and fill it later: opened by a response, it would take the focus. */
export function dialog(title, ...content) {
  const close = button("Close", "Esc", () => box.close());
  const heading = h("header", h("h2", title), close);
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, heading, content);
  document.body.append(box);
  box.showModal();
  return box;
}

/** Ask before acting. The focus starts on Close, so a key that was meant for something else does not agree. */
export function ask(question, explanation, label, act) {
  const agree = () => {
    box.close();
    act();
  };
  const box = dialog(question, h("p", explanation), h("div.actions", button(label, null, agree, "primary")));
}
