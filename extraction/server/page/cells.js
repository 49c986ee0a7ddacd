// How a row's cells and problems are drawn.

import { badge, brief, h, kbd, shown } from "./dom.js";

const SIGNS = { verified: "✓", approved: "✓", review: "!", rejected: "×", unchecked: "~", pending: "…" };

export function problemList(problems) {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  return distinct.length > 0 && h("ul.problems", distinct.map((problem) => h(`li.${problem.level ?? "error"}`, problem.message)));
}

export function cellLine(column, row, onclick) {
  const status = row.cells[column.name]?.status ?? "pending";
  return h(
    "div.summary",
    { onclick, title: column.description },
    h(`span.sign.${status}`, { role: "img", "aria-label": status }, SIGNS[status]),
    h("span.name", column.name),
    h("span.value", shown(row.values[column.name])),
    status !== "verified" && badge(status),
  );
}

export function provenance(cell) {
  const facts = [
    cell.page ? `“${cell.quote.length > 60 ? `${cell.quote.slice(0, 60)}…` : cell.quote}” on page ${cell.page}` : null,
    cell.reader && `reader: ${cell.reader}`,
    cell.status === "verified" && cell.confidence != null && `confidence ${Math.round(cell.confidence * 100)}%`,
  ].filter(Boolean);
  return facts.length > 0 && h("p.faint.small", facts.join(" · "));
}

export function recordTable(column, value) {
  if (!value || !["records", "record"].includes(column.shape)) return null;
  const lines = [value].flat().map((record) => h("tr", column.fields.map((field) => h("td", h("bdi", brief(record[field]))))));
  return h("div.records", h("table", h("thead", h("tr", column.fields.map((field) => h("th", field)))), h("tbody", lines)));
}

export function candidateList(candidates, take) {
  const line = (candidate, at) =>
    h(
      "button.candidate",
      { type: "button", onclick: () => take(at), "aria-keyshortcuts": at + 1 },
      kbd(at + 1),
      h("strong", shown(candidate.value)),
      h("span.faint", candidate.context && `after “${candidate.context}”`),
    );
  return candidates.length > 0 && h("div.candidates", candidates.map(line));
}

/** What saving an edit would do to the row. */
export function outcome(column, before, after) {
  const failures = (row) => Object.values(row.cells).flatMap((cell) => cell.problems).filter((problem) => problem.code === "rule_failed");
  const problems = [...(after.cells[column.name]?.problems ?? []), ...failures(after)];
  const value = after.values[column.name];
  const mended = failures(before).length > 0 && !failures(after).length;
  const where = value != null && (after.cells[column.name]?.page ? ", found on the page" : ", not found on the page");
  return [h("p.small", "Reads as ", h("strong", shown(value)), where, ". ", mended && h("span.good", "No rule fails now.")), problemList(problems)];
}
