// The audit sample: one verified cell at a time beside its page, and what the answers prove about the rest.

import { get, ofView, post } from "../base/api.js";
import { baseName, button, count, figure, h, menu, number, once, same, shown, table, when } from "../base/dom.js";
import { ask, toast } from "../base/overlays.js";
import { address, go, may, state } from "../base/state.js";
import { recordTable } from "../row/records.js";
import { viewerOf } from "../row/viewer.js";

const USUAL_SIZE = 60; // with none wrong, it bounds the errors at 5%

export async function auditScreen(parameters) {
  const sample = await get(ofView(state.view, "audit"), { sample: parameters.get("sample") });
  const item = sample?.items.find(({ id }) => id === Number(parameters.get("item")));
  return item?.right === null && may("review") ? question(sample, item) : summary(sample);
}

const nextOf = (sample) => sample?.items.find((item) => item.right === null);
const goOn = (sample) => go("audit", { sample: sample.id, item: nextOf(sample)?.id });

function summary(sample) {
  const next = may("review") && nextOf(sample);
  const resume = () => goOn(sample);
  const purpose =
    "Check a random sample of verified cells against their pages, to bound the errors among all the others.";
  const tools = h(
    "div.tools",
    next && button("Go on checking", "Enter", resume, "primary"),
    may("review") && drawForm(sample, next ? "button.plain" : "button.primary"),
    sample?.samples.length > 1 && sampleMenu(sample),
  );
  return {
    element: h("section.column", h("h1", "Audit sample"), h("p.faint", purpose), tools, sample && results(sample)),
    keys: next ? { Enter: { does: "Go on checking", act: resume } } : {},
  };
}

function drawForm(sample, style) {
  const size = h("input", {
    type: "number",
    min: 1,
    max: 1000,
    value: USUAL_SIZE,
    required: true,
    "aria-label": "Cells to draw",
  });
  const draw = async () => goOn(await post(ofView(state.view, "audit"), { size: Number(size.value) }));
  const onsubmit = (event) => {
    event.preventDefault();
    if (!sample) return draw();
    const explanation = "It starts a new audit, with no cell checked. The earlier ones can still be seen here.";
    ask("Draw a new sample?", explanation, "Draw it", draw);
  };
  return h("form.filter", { onsubmit }, h("label", size, "cells"), h(style, "Draw a new sample"));
}

function sampleMenu(sample) {
  const options = sample.samples.map(({ id, drawn }) => [id, `Drawn ${when(drawn)}`]);
  return menu("Sample", options, sample.id, (id) => go("audit", { sample: id }));
}

function results(sample) {
  const rest = sample.population - sample.size;
  const bound = `${(Math.ceil(sample.bound * 1000) / 10).toFixed(1)}%`;
  const verdict = ({ right, by }) => [
    h(right ? "span.badge.approved" : "span.badge.rejected", right ? "right" : "wrong"),
    " ",
    by.join(", "),
  ];
  const line = (item) => [
    h("a", { href: address("row", { id: item.row }) }, baseName(item.file)),
    item.column,
    shown(item.value),
    item.right === null ? h("span.faint", "not checked") : verdict(item),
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
  const row = await get(`/rows/${item.row}`);
  const viewer = viewerOf(row);
  const isList = Array.isArray(item.value) && same(item.value, row.values[item.column]);
  const places = isList ? (await get(`/rows/${row.id}/lines`))[item.column] : undefined;
  let sending = false;

  async function answer(right) {
    if (sending) return;
    if (viewer.state() === "loading")
      return toast("The page is not drawn yet. Answer once you can see it.", { error: true });
    sending = true;
    try {
      await post(`/audit/${item.id}`, { right });
    } catch (error) {
      sending = false;
      if (error.status !== 409) throw error;
      toast(error.message, { error: true }); // a colleague has answered it
    }
    // A colleague may have answered the next ones, too.
    const now = await get(ofView(state.view, "audit"), { sample: sample.id });
    if (viewer.element.isConnected) goOn(now);
  }

  const [right, wrong] = [() => answer(true), () => answer(false)];
  const back = () => go("audit", { sample: sample.id });
  const progress = h("span.faint", `${sample.checked} of ${sample.size} checked`);
  const asked = item.value == null ? "Is it right that the document gives none?" : "Is this what the document says?";
  const side = h(
    "aside",
    h("header", button("Back", "Esc", back, "quiet"), h("h1", h("bdi", baseName(item.file))), progress),
    h(
      "div.question",
      h("p", h("strong", column.name), h("br"), h("span.faint", column.description)),
      recordTable(column, item.value, places) ?? h("p.answer", shown(item.value)),
      h("p.faint", asked, " A wrong cell sends its row to the queue."),
      h("div.actions", button("Right", "a", once(right), "primary"), button("Wrong", "r", once(wrong), "danger")),
    ),
  );
  const marks = places?.map((place, at) => ({ ...place, style: "verified.chosen.entry", label: `${at + 1}` }));
  viewer.mark(marks ?? [{ page: item.page, box: item.box, style: "verified.chosen", label: column.name }]);
  return {
    element: h("section.row", viewer.element, side),
    onShow: viewer.reveal,
    onLeave: viewer.close,
    keys: {
      a: { does: "It is right", act: right, alone: true },
      r: { does: "It is wrong", act: wrong, alone: true },
      Escape: { does: "Back", label: "Esc", act: back },
      ...viewer.keys,
    },
  };
}
