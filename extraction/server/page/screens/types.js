// A column's type, in a clerk's words.

import { menu } from "../base/dom.js";

const TYPES = {
  text: "Text",
  decimal: "Amount or number",
  integer: "Whole number",
  date: "Date",
  datetime: "Date and time",
  boolean: "Yes or no",
  url: "Web address",
  json: "List or table",
};

/** As a view spells it. */
export const typeOf = (column) => (column.day_only ? "date" : column.type);
export const typeInWords = (column) => TYPES[typeOf(column)];
export const typeMenu = (chosen, onchange) =>
  menu("Type", [["", "From the description"], ...Object.entries(TYPES)], chosen, onchange);

/** What else was understood from a description. */
export function particulars({ choices, fields, shape, formula }) {
  if (formula) return `worked out as ${formula}`;
  if (choices.length) return `one of ${choices.join(", ")}`;
  return ["records", "record"].includes(shape) ? `with ${fields.join(", ")}` : "";
}
