// What is being extracted now, and what has just happened.

import { get, ofView, post } from "./api.js";
import { badge, baseName, button, count, debounced, empty, fill, h, number, table, toast, when } from "./dom.js";
import { address, may, state } from "./state.js";

const SHOWN = 100;
const WORDS = {
  "row.changed": (data) => ["is now ", badge(data.status)],
  "row.needs_review": (data) => ["needs review", data.columns.length > 0 && `: ${data.columns.join(", ")}`],
  "row.cap_reached": (data) => `has no attempts left for ${data.columns.join(", ")}`,
  "run.finished": (data) => `A run finished: ${Object.entries(data.rows).map(([status, rows]) => `${number(rows)} ${status}`).join(", ") || "no files"}`,
  "run.failed": (data) => `A run stopped early (${data.outcome})`,
  "run.budget_spent": () => "A run spent its budget",
  "file.written": (data) => `was written (version ${data.version})`,
};

export async function activityScreen() {
  const { cursor } = await get("/events");
  let { events } = await get("/events", { after: Math.max(0, cursor - SHOWN) });
  const [now, feed] = [h("div.card.now"), h("div")];

  function drawFeed() {
    fill(feed, events.length ? table(["When", "View", "What"], events.toReversed().map(line)) : empty("Nothing has happened yet"));
  }

  async function drawNow() {
    const { view, stage, done, total, waiting, error } = await get("/activity");
    const doing = view ? [h("strong", `${stage}: ${view}`), h("progress", { max: total || 1, value: total ? done : null })] : h("strong", "The server is not extracting anything");
    fill(now, doing, waiting > 0 && h("span.faint", `${count(waiting, "file")} waiting`), error && h("span.complaint", error));
  }

  async function resume() {
    const { files } = await post(ofView(state.view, "runs"));
    toast(files ? `Extracting ${count(files, "file")}` : "Nothing is pending.");
  }

  await drawNow();
  drawFeed();
  const timer = setInterval(() => drawNow().catch(() => null), 1000);
  const redraw = debounced(drawFeed, 50);
  return {
    element: h("section.column", h("div.tools", now, may("run") && button("Extract pending rows", null, resume)), feed),
    onLeave: () => clearInterval(timer),
    onEvent(event) {
      events = [...events.filter((other) => other.cursor !== event.cursor), event].slice(-SHOWN);
      redraw();
    },
  };
}

function line({ type, timestamp, data }) {
  const name = data.file && (data.row ? h("a", { href: address("row", { view: data.view, id: data.row }) }, baseName(data.file)) : data.file);
  return [h("span.faint.unbroken", when(timestamp)), h("span.unbroken", data.view), [name, " ", WORDS[type]?.(data) ?? type]];
}
