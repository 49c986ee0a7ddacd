// The list of a row's cells. Each has an element for life, so that drawing never takes an editor off the page.

import { badge, baseName, button, fill, h, once, shown } from "../base/dom.js";
import { address } from "../base/state.js";
import { answers, doubts, offerList, problemList, provenance } from "./evidence.js";
import { recordTable } from "./records.js";

const SIGNS = { verified: "✓", approved: "✓", review: "!", rejected: "×", unchecked: "~", pending: "…" };
const UNREAD = { status: "pending", problems: [] };

export class Panel {
  #screen;
  #top = h("div.remarks");
  #cells = new Map();

  constructor(screen) {
    this.#screen = screen;
    for (const column of screen.columns) {
      const onclick = () => (column === screen.column && screen.editable ? screen.edit() : screen.choose(column));
      const [summary, below] = [h("div.summary", { onclick, title: column.description }), h("div")];
      this.#cells.set(column, {
        summary,
        below,
        element: h("div.cell", { "data-column": column.name }, summary, below),
      });
    }
    const elements = [...this.#cells.values()].map((cell) => cell.element);
    this.element = h("div.cells", this.#top, elements);
  }

  reveal() {
    this.#cells.get(this.#screen.column).element.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { row, editing } = this.#screen;
    const original = h(
      "a.notice",
      { href: address("row", { id: row.duplicate_of }) },
      "Open the original to change it",
    );
    const earlier = row.repeats.map(({ row: id, file }) =>
      h("a.notice", { href: address("row", { id }), title: file }, `Compare with ${baseName(file)}, which came first`),
    );
    const notes = row.notes.map(({ actor, note }) => h("p.note", h("strong", actor), " ", note));
    fill(this.#top, problemList(row.problems), row.duplicate_of && original, earlier, notes);
    for (const [column, { element, summary, below }] of this.#cells) {
      const chosen = column === this.#screen.column;
      element.classList.toggle("chosen", chosen);
      fill(summary, this.#summary(column));
      if (!chosen) fill(below);
      else if (!editing) fill(below, this.#details(column));
      else if (below.firstChild !== editing.element) fill(below, editing.element);
    }
  }

  #summary({ name }) {
    const { row, drafts, actions } = this.#screen;
    const { status } = row.cells[name] ?? UNREAD;
    const unsaved = drafts.has(name) && h("span.badge.draft", "not saved");
    return [
      h(`span.sign.${status}`, { role: "img", "aria-label": status }, SIGNS[status]),
      h("span.name", name),
      h("span.value", shown(row.values[name])),
      actions.saving.has(name)
        ? h("span.badge.pending", "saving…")
        : unsaved || (status !== "verified" && badge(status)),
    ];
  }

  /** The offers come last because they arrive last: nothing moves under a pointer that is about to click. */
  #details(column) {
    const screen = this.#screen;
    const { row, viewer } = screen;
    const editable = screen.editable && !column.formula;
    const cell = row.cells[column.name] ?? UNREAD;
    const evidence = row.evidence[column.name] ?? { findings: [] };
    const places = screen.lines[column.name];
    const lines = recordTable(column, row.values[column.name], places, (at) => places && viewer.show(places[at]));
    const printInDoubt = evidence.other != null || evidence.findings.some(isAboutThePrint);
    return h(
      "div.details",
      this.#draft(column),
      doubts(cell, evidence),
      printInDoubt && cell.box && viewer.crop(cell),
      column.formula && h("p.faint.small", `Worked out as ${column.formula}`),
      this.#matches(column),
      lines ?? provenance(cell, evidence),
      editable && this.#buttons(column),
      offerList(screen.offers, (offer) => screen.take(offer)),
      answers(evidence),
      editable && row.pages.length > 0 && h("p.faint.small", "Or type the value, or click it on the page."),
    );
  }

  #draft({ name }) {
    const screen = this.#screen;
    if (!screen.drafts.has(name) || screen.actions.saving.has(name)) return null;
    const words = h("span", "You typed ", h("strong", shown(screen.drafts.get(name) || null)));
    return h(
      "div.notice.draft",
      words,
      button("Discard", null, () => screen.discardDraft(), "quiet"),
    );
  }

  #matches({ name }) {
    const { row, editable, actions } = this.#screen;
    const told = (match) => {
      const words = h("span", `${match.chosen_by} took it for `, h("strong", match.chosen), ` in ${match.table}.`);
      return h("div.notice.small", words, editable && button("Take back", null, () => actions.match(match), "quiet"));
    };
    return row.matches.filter((match) => match.column === name && match.chosen).map(told);
  }

  #buttons(column) {
    const { actions } = this.#screen;
    return h(
      "div.actions",
      button(
        "Confirm",
        "c",
        once(() => actions.decideCell("approve", column)),
      ),
      button("Edit", "e", () => this.#screen.edit()),
      button(
        "Empty",
        "x",
        once(() => actions.set(column, null)),
      ),
      button(
        "Read again",
        "m",
        once(() => actions.readAgain(column)),
      ),
    );
  }
}

const isAboutThePrint = (finding) => finding.part === "characters" && !finding.answered;
