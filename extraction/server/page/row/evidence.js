// Why a cell stands as it does: its problems, what is in doubt, where it is printed, and what else it could be.

import { h, kbd, once, same, shown } from "../base/dom.js";

const LONGEST_QUOTE = 60; // characters
const MOST_OFFERS = 9; // one for each digit key
const QUESTIONS = {
  characters: "Is that what is printed?",
  meaning: "Is that what it means?",
  role: "Is it the right one?",
  extent: "Is that all of it?",
};

const sentence = (message) => message[0].toUpperCase() + message.slice(1);

export function problemList(problems) {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  const lines = distinct.map((problem) => h(`li.${problem.level ?? "error"}`, problem.message));
  return lines.length > 0 && h("ul.problems", lines);
}

/** The questions that are open, then any other problem. */
export function doubts(cell, evidence) {
  const open = cell.status === "review" ? evidence.findings.filter((finding) => !finding.answered) : [];
  const isTold = (problem) => open.some((finding) => finding.message === problem.message);
  const questions = open.map(({ part, message }) => h("li", h("strong", QUESTIONS[part]), " ", sentence(message)));
  return [
    questions.length > 0 && h("ul.problems", questions),
    problemList(cell.problems.filter((problem) => !isTold(problem))),
  ];
}

/** The questions that are answered, folded away. */
export function answers(evidence) {
  const answered = evidence.findings.filter((finding) => finding.answered);
  const lines = answered.map(({ part, message }) => h("p", h("strong", QUESTIONS[part]), " ", sentence(message)));
  return lines.length > 0 && h("details.faint.small", h("summary", "What has been checked"), lines);
}

export function provenance(cell, { derivation }) {
  const quoted = ({ quote, page }) =>
    `“${quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}…` : quote}” on page ${page}`;
  if (derivation) {
    const operands = derivation.operands.map((operand, at) =>
      h("p.faint", h("b.operand", letter(at)), quoted(operand)),
    );
    return h("div.derivation.small", h("p", "Worked out: ", h("strong", derivation.working)), operands);
  }
  const facts = [
    cell.page && quoted(cell),
    cell.reader === "person" && "entered by a person",
    cell.status === "verified" && cell.confidence != null && `confidence ${Math.round(cell.confidence * 100)}%`,
  ].filter(Boolean);
  return facts.length > 0 && h("p.faint.small", facts.join(" · "));
}

const letter = (at) => String.fromCharCode("A".charCodeAt(0) + at);

export function whereLinesAre(places) {
  const lost = places.flatMap((place, at) => (place.missing.length ? [at + 1] : []));
  if (!lost.length) return ", all found on the page";
  return `, but ${lost.length > 1 ? "lines" : "line"} ${lost.join(", ")} not found on the page`;
}

/** What a digit takes: both readings of one print, then a lookup table's spellings, then what else is on the page. */
export function offersOf(row, { name }, candidates) {
  const other = row.evidence[name]?.other;
  const current = row.values[name];
  const readings = other == null ? [] : [{ value: current, isCurrent: true }, { value: other }];
  const isNew = ({ value }) => !same(value, current) && !same(value, other);
  const spellings = row.matches
    .filter((match) => match.column === name)
    .flatMap((match) => match.offers.map((offer) => spelling(match, offer)));
  return [...readings, ...spellings, ...candidates.filter(isNew)].slice(0, MOST_OFFERS);
}

function spelling(match, { line, name, cells }) {
  const rest = Object.values(cells).filter((text) => text && text !== name);
  return { value: name, match, line, why: [`in ${match.table}`, ...rest].join(", ") };
}

export function offerList(offers, take) {
  const line = (offer, at) =>
    h(
      "button.candidate",
      { type: "button", onclick: once(() => take(offer)), "aria-keyshortcuts": at + 1 },
      kbd(at + 1),
      h("strong", shown(offer.value)),
      h("span.faint", offer.why ?? (offer.context ? `after “${offer.context}”` : inWords(offer.value))),
    );
  return offers.length > 0 && h("div.candidates", offers.map(line));
}

/** 2026-03-04 and 2026-04-03 are hard to tell apart; March and April are not. */
function inWords(value) {
  if (!/^\d{4}-\d\d-\d\d$/.test(value)) return "";
  return new Date(value).toLocaleDateString([], { dateStyle: "long", timeZone: "UTC" });
}

/** What the viewer draws: each cell's place or its lines' places, the chosen cell's operands, and the offers. */
export function marksOf(row, column, lines, offers) {
  const ofCell = ([name, { page, box, status }]) => {
    const chosen = name === column.name;
    const style = chosen ? `${status}.chosen` : status;
    const operands = row.evidence?.[name]?.derivation?.operands;
    if (operands) return operands.map((operand, at) => ({ ...operand, style, label: chosen && letter(at) }));
    if (lines[name])
      return lines[name].map((place, at) => ({ ...place, style: `${style}.entry`, label: chosen && `${at + 1}` }));
    return [{ page, box, style, label: chosen && name }];
  };
  const offered = offers.map(({ page, box }, at) => ({ page, box, style: "offer", label: `${at + 1}` }));
  return [...Object.entries(row.cells).flatMap(ofCell), ...offered];
}
