// Lists and records as tables: one version, or two compared line by line.

import { brief, h, same } from "../base/dom.js";

const KINDS = { decimal: "number", integer: "number", datetime: "short", boolean: "short" };

/** How wide a field is drawn, and on which side: "number", "short" or "words". */
export const fieldKind = (column, field) => KINDS[column.field_types[field]] ?? "words";
export const fieldHeadings = (column) => column.fields.map((field) => h(`th.${fieldKind(column, field)}`, field));

const fieldOf = (column, entry, field) => (column.shape === "list" ? entry : entry?.[field]);
const isTabular = (column) => ["records", "record", "list"].includes(column.shape);

function tableOf(column, lines) {
  const headings = column.shape !== "list" && h("thead", h("tr", h("th"), fieldHeadings(column)));
  return h("div.records", h("table", headings, h("tbody", lines)));
}

/** `places` says where each line is printed. With `show`, a click on a line goes there. */
export function recordTable(column, value, places = [], show = null) {
  if (!value || !isTabular(column)) return null;
  const lineOf = (entry, at) => {
    const cellOf = (field) => {
      const missing = places[at]?.missing.includes(field);
      const text = h(missing ? "bdi.in-review" : "bdi", brief(fieldOf(column, entry, field)));
      return h(`td.${fieldKind(column, field)}`, { title: missing && "Not found on the page" }, text);
    };
    const number = h("td.faint", column.shape !== "record" && at + 1);
    return h("tr", { onclick: show && (() => show(at)) }, number, column.fields.map(cellOf));
  };
  return tableOf(column, [value].flat().map(lineOf));
}

/** The lines that differ between two values of a list, or null if the column holds none. */
export function comparedLines(column, before, after) {
  if (!isTabular(column)) return null;
  const [older, newer] = [before, after].map((value) => (value == null ? [] : [value].flat()));
  const lineOf = ([from, to]) => {
    const cellOf = (field) => {
      const [was, is] = [older[from], newer[to]].map((entry) => brief(fieldOf(column, entry, field)));
      const change = was === is ? is : [was && h("del", was), " ", is && h("ins", is)];
      return h(`td.${fieldKind(column, field)}`, change);
    };
    const place = to === null ? `${from + 1}, removed` : from === null ? `${to + 1}, added` : to + 1;
    return h("tr", h("td.faint.unbroken", place), column.fields.map(cellOf));
  };
  const pairs = differingLines(older, newer);
  return pairs.length ? tableOf(column, pairs.map(lineOf)) : null;
}

/** Pairs of places, with null for a line that one side lacks. A line that was inserted does not shift the others. */
function differingLines(older, newer) {
  const pairs = [];
  let [from, to] = [0, 0];
  const later = (lines, start, line) => lines.slice(start).some((other) => same(other, line));
  while (from < older.length || to < newer.length) {
    if (from === older.length) pairs.push([null, to++]);
    else if (to === newer.length) pairs.push([from++, null]);
    else if (same(older[from], newer[to])) [from, to] = [from + 1, to + 1];
    else if (newer.length - to > older.length - from && later(newer, to, older[from])) pairs.push([null, to++]);
    else if (older.length - from > newer.length - to && later(older, from, newer[to])) pairs.push([from++, null]);
    else pairs.push([from++, to++]);
  }
  return pairs;
}
