// Fields for entering a cell's value. Each editor is {element, value(), focus(), target()}; the server types the text.

import { button, h } from "./dom.js";

const asText = (value) => (value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value));

export function editorOf(column, value) {
  return column.shape && column.shape !== "free" ? gridEditor(column, value) : lineEditor(column, value);
}

function lineEditor(column, value) {
  const choices = column.type === "boolean" ? ["true", "false"] : column.choices;
  const input = h("input", { value: asText(value), "aria-label": column.name, list: choices.length > 0 && "choices", spellcheck: "false" });
  return {
    element: h("div", input, h("datalist", { id: "choices" }, choices.map((choice) => h("option", { value: choice })))),
    value: () => input.value,
    focus() {
      input.focus();
      input.select();
    },
    target: () => input,
  };
}

/** A record, a list of records or a list of plain values: one line of fields for each entry. */
function gridEditor(column, value) {
  const [single, plain] = [column.shape === "record", column.shape === "list"];
  const body = h("tbody");
  let last;

  function add(entry) {
    const inputs = column.fields.map((field) =>
      h("input", { value: asText(plain ? entry : entry?.[field]), "aria-label": field, "data-field": field, onfocus: (event) => (last = event.target) }),
    );
    const remove = () => {
      line.remove();
      (body.querySelector("input") ?? add(null)).focus();
      body.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const remover = h("button.quiet", { type: "button", onclick: remove, "aria-label": "Remove this line" }, "×");
    const line = h("tr", inputs.map((input) => h("td", input)), !single && h("td", remover));
    body.append(line);
    return inputs[0];
  }

  function entries() {
    const lines = [...body.children].map((line) => [...line.querySelectorAll("input")].map((input) => input.value));
    const filled = lines.filter((texts) => texts.some((text) => text.trim()));
    return filled.map((texts) => (plain ? texts[0] : Object.fromEntries(column.fields.map((field, at) => [field, texts[at]]))));
  }

  (single || !value?.length ? [single ? value : null] : value).forEach(add);
  const target = () => (last?.isConnected ? last : body.querySelector("input"));
  return {
    element: h(
      "div.records",
      h("table", !plain && h("thead", h("tr", column.fields.map((field) => h("th", field)))), body),
      !single && button("Add a line", null, () => add(null).focus(), "quiet"),
    ),
    value: () => (single ? (entries()[0] ?? null) : entries()),
    focus: () => target().focus(),
    target,
  };
}
