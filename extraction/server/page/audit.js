// The audit sample: one verified cell at a time beside its page, and what the answers prove about the rest.

import { get, ofView, post } from "./api.js";
import { recordTable } from "./cells.js";
import { badge, baseName, button, count, figure, h, number, shown, table, when } from "./dom.js";
import { address, go, may, state } from "./state.js";
import { viewerOf } from "./viewer.js";

export async function auditScreen(parameters) {
  const sample = await get(ofView(state.view, "audit"));
  const item = sample?.items.find(({ id }) => id === Number(parameters.get("item")));
  return item && may("review") ? question(sample, item) : summary(sample);
}

const nextOf = (sample, done) => sample?.items.find((item) => item.right === null && item !== done);

function summary(sample) {
  const size = h("input", { type: "number", min: 1, max: 1000, value: 60, required: true, "aria-label": "Cells to draw" });
  const onsubmit = async (event) => {
    event.preventDefault();
    go("audit", { item: nextOf(await post(ofView(state.view, "audit"), { size: Number(size.value) })).id });
  };
  const next = may("review") && nextOf(sample);
  const resume = () => go("audit", { item: next.id });
  const form = h("form.tools", { onsubmit }, next && button("Go on checking", "Enter", resume, "primary"), h("label", size, "cells"), h(next ? "button.plain" : "button.primary", "Draw a new sample"));
  const purpose = h("p.faint", "Check a random sample of verified cells against their pages, to bound the errors among all the others.");
  return {
    element: h("section.column", h("h1", "Audit sample"), purpose, may("review") && form, sample && results(sample)),
    keys: next ? { Enter: ["Go on checking", resume] } : {},
  };
}

function results(sample) {
  const rest = sample.population - sample.size;
  const bound = `${(Math.ceil(sample.bound * 1000) / 10).toFixed(1)}%`;
  const line = (item) => [
    h("a", { href: address("row", { id: item.row }) }, baseName(item.file)),
    item.column,
    shown(item.value),
    item.right === null ? h("span.faint", "not checked") : badge(item.right ? "approved" : "rejected"),
  ];
  return [
    h(
      "div.figures",
      figure(`${number(sample.checked)} of ${number(sample.size)}`, `checked; drawn ${when(sample.drawn)}`),
      figure(sample.wrong, "found wrong"),
      rest > 0 && figure(`≤ ${bound}`, `wrong among the other ${count(rest, "verified cell")}, at 95% confidence`),
    ),
    rest > 0 && sample.checked < sample.size && h("p.faint", "Until a cell is checked, the bound counts it as wrong."),
    table(["File", "Column", "Value", "Verdict"], sample.items.map(line)),
  ];
}

async function question(sample, item) {
  const column = state.view.columns.find(({ name }) => name === item.column) ?? { name: item.column };
  const viewer = viewerOf(await get(`/rows/${item.row}`));
  let sent = null;
  const answer = (right) => () =>
    (sent ??= post(`/audit/${item.id}`, { right })
      .then(() => go("audit", { item: nextOf(sample, item)?.id }))
      .catch((error) => {
        sent = null;
        throw error;
      }));
  const back = () => go("audit");
  const side = h(
    "aside",
    h("header", button("Back", "Esc", back, "quiet"), h("h1", h("bdi", baseName(item.file))), h("span.faint", `${sample.checked} of ${sample.size} checked`)),
    h(
      "div.question",
      h("p", h("strong", column.name), h("br"), h("span.faint", column.description)),
      recordTable(column, item.value) ?? h("p.answer", shown(item.value)),
      h("p.faint", item.value == null ? "Is it right that the document gives none?" : "Is this what the document says?", " A wrong cell sends its row to the queue."),
      h("div.actions", button("Right", "a", answer(true), "primary"), button("Wrong", "r", answer(false), "danger")),
    ),
  );
  viewer.mark([{ page: item.page, box: item.box, style: "verified.chosen", label: column.name }]);
  return {
    element: h("section.row", viewer.element, side),
    onShow: viewer.reveal,
    onLeave: viewer.close,
    keys: { a: ["It is right", answer(true)], r: ["It is wrong", answer(false)], Escape: ["Back", back, "Esc"], ...viewer.keys },
  };
}
