// What a view has spent on models.

import { get, ofView } from "../base/api.js";
import { figure, h, table, when } from "../base/dom.js";
import { state } from "../base/state.js";

const TOKENS = ["Calls", "Tokens read", "Tokens written"];
const spent = (usage) => [usage.calls, usage.prompt_tokens, usage.completion_tokens];

export async function usageScreen() {
  const usage = await get(ofView(state.view, "usage"));
  const rows = Object.values(state.view.rows).reduce((sum, some) => sum + some, 0);
  const tokens = usage.total.prompt_tokens + usage.total.completion_tokens;
  const part = (title, headings, lines) => lines.length > 0 && [h("h2", title), table([...headings, ...TOKENS], lines)];
  const run = (one) => [
    h("span.unbroken", when(one.started)),
    one.actor,
    one.model ?? "none",
    one.outcome?.replace("_", " ") ?? "not ended",
    ...spent(one),
  ];
  return {
    element: h(
      "section.column",
      h(
        "div.figures",
        figure(tokens, "tokens"),
        figure(usage.total.calls, "model calls"),
        figure(Math.round(tokens / (rows || 1)), "tokens a row"),
        figure(rows, "rows"),
      ),
      part(
        "By model and reader",
        ["Model", "Reader"],
        usage.readers.map((one) => [one.model, one.reader, ...spent(one)]),
      ),
      part(
        "By day (UTC)",
        ["Day"],
        usage.days.map((one) => [one.day, ...spent(one)]),
      ),
      part("Latest runs", ["Started", "By", "Model", "Outcome"], usage.runs.map(run)),
    ),
  };
}
