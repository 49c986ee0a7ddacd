// A page of rows as a table.

import { badge, baseName, brief, count, h } from "../base/dom.js";
import { address, state } from "../base/state.js";
import { draftsOf } from "../row/drafts.js";
import { amountColumn } from "./choices.js";

export const isNumber = (column) => ["decimal", "integer"].includes(column.type);

export function tableOf(list, rows, query, sortBy, open) {
  // The column that orders the queue stands first, as it would otherwise be off the screen in a wide view.
  const lead = list === "queue" && amountColumn() ? [amountColumn()] : [];
  const columns = [...lead, ...state.view.columns.filter((column) => !lead.includes(column))];
  const heading = (column) => {
    const order = query.sort === column?.name && (query.descending ? "descending" : "ascending");
    const given = { onclick: () => sortBy(column), "data-column": column?.name ?? "", title: column?.description };
    const content = column?.type === "json" ? column.name : h("button", given, column?.name ?? "File");
    return h(column && isNumber(column) ? "th.number" : "th", { "aria-sort": order }, content);
  };
  const line = (row, at) => [
    row.layout && row.layout.name !== rows[at - 1]?.layout.name && layoutLine(row.layout, columns.length + 2),
    h(
      "tr.line",
      { onclick: (event) => event.ctrlKey || event.metaKey || open(at) },
      fileCell(row),
      list === "queue" ? why(row) : h("td", badge(row.status)),
      row.status === "failed" ? failure(row, columns.length) : columns.map((column) => valueCell(column, row)),
    ),
  ];
  const headings = [heading(undefined), h("th", list === "queue" ? "Why" : "Status"), columns.map(heading)];
  return h("table", h("thead", h("tr", headings)), h("tbody", rows.map(line)));
}

function fileCell(row) {
  const link = h("a", { href: address("row", { id: row.id }), title: row.file, tabindex: -1 }, baseName(row.file));
  return h("td.file", draftsOf(row).names().length > 0 && [h("span.badge.draft", "not saved"), " "], link);
}

function layoutLine(layout, width) {
  return h("tr.layout", h("th", { colspan: width }, layout.name, h("span.faint", count(layout.rows, "row"))));
}

function valueCell(column, row) {
  const text = brief(row.values[column.name]);
  const status = row.cells[column.name]?.status ?? "pending";
  const value = h(`bdi.in-${status}`, text || (status === "review" ? "?" : ""));
  return h(isNumber(column) ? "td.number" : "td", { title: text }, value);
}

function failure(row, width) {
  const reason = row.problems.map((problem) => problem.message).join(" ");
  return h("td.complaint", { colspan: width, title: reason }, reason);
}

function why(row) {
  const doubted = Object.entries(row.cells).filter(([, cell]) => cell.status === "review");
  const problems = [...row.problems, ...doubted.flatMap(([, cell]) => cell.problems)];
  const messages = [...new Set(problems.map((problem) => problem.message))];
  const failedRule = problems.find((problem) => problem.code === "rule_failed");
  const main = (row.problems[0] ?? failedRule)?.message ?? `Check ${doubted.map(([name]) => name).join(", ")}`;
  const folder = row.file.slice(0, row.file.lastIndexOf("/") + 1); // naming it would crowd the reason out
  return h("td.why", { title: messages.join("\n") }, main.replace(folder, ""));
}
