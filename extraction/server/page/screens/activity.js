// What is being extracted now, and what has just happened.

import { get } from "../base/api.js";
import { badge, baseName, count, throttled, empty, fill, h, number, table, when } from "../base/dom.js";
import { address } from "../base/state.js";

const SHOWN = 100;
const EVERY = 1000; // milliseconds between looks at a run's progress
const tally = (rows) => Object.entries(rows).map(([status, some]) => `${number(some)} ${status}`);
const WORDS = {
  "row.changed": (data) => ["is now ", badge(data.status)],
  "row.needs_review": (data) => ["needs review", data.columns.length > 0 && `: ${data.columns.join(", ")}`],
  "row.cap_reached": (data) => `has no attempts left for ${data.columns.join(", ")}`,
  "run.finished": (data) => `A run finished: ${tally(data.rows).join(", ") || "no files"}`,
  "run.failed": (data) => `A run stopped early (${data.outcome})`,
  "run.budget_spent": () => "A run spent its budget",
  "file.written": (data) => `was written (version ${data.version})`,
};

/** A line that follows the server's work until it is stopped. With no work it is hidden, or says `whenIdle`. */
export function progressLine(whenIdle = null) {
  const element = h("div.card.now", { hidden: true });

  async function draw() {
    const { view, stage, done, total, waiting, error } = await get("/activity");
    const bar = h("progress", { max: total || 1, value: total ? done : null });
    const doing = view ? [h("strong", `${stage}: ${view}`), bar] : h("strong", whenIdle);
    const queued = waiting > 0 && h("span.faint", `${count(waiting, "file")} waiting`);
    fill(element, doing, queued, whenIdle && error && h("span.complaint", error));
    element.hidden = !(view || whenIdle);
  }

  const look = () => draw().catch(() => null); // the notice under the bar says when the server is down
  const timer = setInterval(look, EVERY);
  look();
  return { element, stop: () => clearInterval(timer) };
}

export async function activityScreen() {
  const { cursor } = await get("/events");
  let { events } = await get("/events", { after: Math.max(0, cursor - SHOWN) });
  const feed = h("div");
  const progress = progressLine("The server is not extracting anything");

  function draw() {
    const lines = events.toReversed().map(line);
    fill(feed, lines.length ? table(["When", "View", "What"], lines) : empty("Nothing has happened yet"));
  }

  draw();
  const redraw = throttled(draw, 50);
  return {
    element: h("section.column", progress.element, feed),
    onLeave: progress.stop,
    onEvent(event) {
      events = [...events.filter((other) => other.cursor !== event.cursor), event].slice(-SHOWN);
      redraw();
    },
  };
}

function line({ type, timestamp, data }) {
  const link =
    data.row && data.file && h("a", { href: address("row", { view: data.view, id: data.row }) }, baseName(data.file));
  const what = [link || data.file, " ", WORDS[type]?.(data) ?? type];
  return [h("span.faint.roomy", when(timestamp)), h("span.roomy", data.view), what];
}
