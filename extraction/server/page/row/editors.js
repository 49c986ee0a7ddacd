// Fields for entering a cell's value. Each editor is {element, value(), target()}; the server types the text.

import { button, h } from "../base/dom.js";
import { fieldHeadings, fieldKind } from "./records.js";

const asText = (value) => (value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value));

export function editorOf(column, value) {
  return column.shape && column.shape !== "free" ? tableEditor(column, value) : lineEditor(column, value);
}

function lineEditor(column, value) {
  const choices = column.type === "boolean" ? ["true", "false"] : column.choices;
  const list = choices.length > 0 && "choices";
  const input = h("input", { value: asText(value), "aria-label": column.name, list, spellcheck: "false" });
  const options = choices.map((choice) => h("option", { value: choice }));
  return {
    element: h("div", input, h("datalist", { id: "choices" }, options)),
    value: () => input.value,
    target: () => input,
  };
}

/** A record, a list of records or a list of plain values: one line of fields for each entry. */
function tableEditor(column, value) {
  const [single, plain] = [column.shape === "record", column.shape === "list"];
  const body = h("tbody");
  const fieldsIn = (element) => [...element.querySelectorAll("[data-field]")];
  let last;

  function cellOf(field, entry) {
    const text = asText(plain ? entry : entry?.[field]);
    const given = { "aria-label": field, "data-field": field, onfocus: (event) => (last = event.target) };
    const kind = fieldKind(column, field);
    const input = kind === "words" ? h("textarea", { ...given, rows: 1 }, text) : h("input", { ...given, value: text });
    return h(`td.${kind}`, input);
  }

  function lineOf(entry) {
    const tool = (sign, label, onclick) =>
      h("button.quiet", { type: "button", title: label, "aria-label": label, onclick }, sign);
    const insert = () => enter(lineOf(null), line);
    const remove = () => {
      const neighbour = line.nextSibling ?? line.previousSibling;
      line.remove();
      if (neighbour) fieldsIn(neighbour)[0].focus();
      else enter(lineOf(null), null);
      body.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const tools = h("td.unbroken", tool("+", "Add a line above", insert), tool("×", "Remove this line", remove));
    const cells = column.fields.map((field) => cellOf(field, entry));
    const line = h("tr", !single && h("td.place"), cells, !single && tools);
    return line;
  }

  function enter(line, before) {
    body.insertBefore(line, before);
    fieldsIn(line)[0].focus();
  }

  function entries() {
    const lines = [...body.children].map((line) => fieldsIn(line).map((input) => input.value));
    const filled = lines.filter((texts) => texts.some((text) => text.trim()));
    const record = (texts) => Object.fromEntries(column.fields.map((field, at) => [field, texts[at]]));
    return filled.map((texts) => (plain ? texts[0] : record(texts)));
  }

  const given = single ? [value] : value?.length ? value : [null];
  body.append(...given.map(lineOf));
  const headings = !plain && h("thead", h("tr", !single && h("th"), fieldHeadings(column)));
  const adder = !single && button("Add a line", null, () => enter(lineOf(null), null), "quiet");
  return {
    element: h("div.records", h("table", headings, body), adder),
    value: () => (single ? (entries()[0] ?? null) : entries()),
    target: () => (last?.isConnected ? last : fieldsIn(body)[0]),
  };
}
