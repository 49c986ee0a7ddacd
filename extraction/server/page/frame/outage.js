// The notice under the bar, on every screen: the server or the model is down, or rows have been left unread.

import { get, ofView, post } from "../base/api.js";
import { button, count, fill, h } from "../base/dom.js";
import { toast } from "../base/overlays.js";
import { loadViews, may, signedOut, state } from "../base/state.js";

const EVERY = 5000; // milliseconds between looks; a run that ends, or a feed that breaks, brings one forward
let shown = "";
let latest = 0;

export function watchServer() {
  setInterval(() => document.hidden || checkServer(), EVERY);
  addEventListener("views", checkServer);
}

/** It also finds out that a key has been revoked, and then closes the page. */
export async function checkServer() {
  const mine = ++latest;
  try {
    const activity = await get(may("read") ? "/activity" : "/me");
    if (mine === latest) draw(...(may("read") ? noticeOf(activity) : []));
  } catch (error) {
    if (error.status === 401) signedOut();
    else if (mine === latest) draw("The server cannot be reached. What you have typed is kept in this browser.");
  }
}

/** The words, and the views whose rows a button would have read. */
function noticeOf({ outages, view, waiting, error, running }) {
  if (outages.length) {
    const words = `${outages[0].cause} The documents are kept, and will be tried again until it is back.`;
    return [words, outages.map((outage) => outage.view)];
  }
  const pending = state.view?.rows.pending;
  if (!pending || view || waiting || running.includes(state.view.name)) return [];
  return [`${count(pending, "document")} not read yet. ${error ?? ""}`, [state.view.name]];
}

function draw(words = "", views = []) {
  if (words === shown) return;
  shown = words;
  const retry = views.length > 0 && may("review") && button("Try now", null, () => readPending(views));
  fill(document.getElementById("outage"), words && h("div.notice.warn", h("span", words), retry));
}

async function readPending(views) {
  let files = 0;
  for (const name of views) files += (await post(ofView({ name }, "retry"))).files;
  toast(files ? `Reading ${count(files, "document")}.` : "Nothing is pending.");
  await loadViews();
}
