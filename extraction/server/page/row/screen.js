// One row beside its document: which cell is chosen, whether it is being edited, and the keys.

import { get } from "../base/api.js";
import { badge, baseName, button, fill, h, once, same } from "../base/dom.js";
import { isEngaged, stillness } from "../base/keyboard.js";
import { toast } from "../base/overlays.js";
import { go, may, reopen, state } from "../base/state.js";
import { backToList, neighbour, visited } from "../lists/trail.js";
import { Actions } from "./actions.js";
import { Changes } from "./changes.js";
import { draftsOf } from "./drafts.js";
import { Editing } from "./editing.js";
import { marksOf, offersOf } from "./evidence.js";
import { changesSince, showHistory } from "./history.js";
import { Note } from "./note.js";
import { Panel } from "./panel.js";
import { boundariesOf } from "./stack.js";
import { viewerOf } from "./viewer.js";

/** The row that is being opened because the one before it was decided. */
let following = null;

export async function rowScreen(parameters) {
  const row = await get(`/rows/${Number(parameters.get("id"))}`);
  state.view = state.views.find((view) => view.name === row.view);
  return new RowScreen(row, state.view.columns);
}

class RowScreen {
  editing = null;
  left = false;
  openedByItself = -Infinity;
  /** Other values for the chosen cell, and where each line of a list stands. Both arrive after the row. */
  candidates = [];
  lines = {};
  #header = h("header");
  #alerts = h("div.alerts", { role: "alert" });
  #first;

  constructor(row, columns) {
    this.#first = row;
    this.columns = columns;
    this.changes = new Changes(row);
    this.drafts = draftsOf(row);
    this.actions = new Actions(this);
    this.note = new Note(row, this.actions.sendNote);
    this.editable = may("review") && !row.duplicate_of;
    this.column = this.#named(this.drafts.names()[0]) ?? this.#named(row.start_at) ?? columns[0];
    this.viewer = viewerOf(row, {
      onPick: this.editable && ((words) => this.edit()?.pick(words)),
      before: boundariesOf(row, this.editable && this.actions),
    });
    this.panel = new Panel(this);
    const side = h("aside", this.#header, this.#alerts, this.panel.element, this.editable && this.#footer());
    this.element = h("section.row", this.viewer.element, side);
    this.keys = { ...this.#movingKeys(), ...(this.editable && this.#decidingKeys()), ...this.viewer.keys };
    this.onText = this.editable && ((text) => this.edit()?.insert(text));
  }

  get row() {
    return this.changes.row;
  }

  get offers() {
    return this.editable && !this.editing ? offersOf(this.row, this.column, this.candidates) : [];
  }

  #named(name) {
    return this.columns.find((column) => column.name === name);
  }

  onShow() {
    if (following === this.row.id) this.openedByItself = performance.now();
    following = null;
    visited(this.row.id);
    this.choose(this.column);
    this.#loadLines();
  }

  onLeave() {
    this.left = true;
    this.viewer.close();
  }

  /** The row is not swapped under the reader's eyes: they would approve what they have not seen. */
  async onEvent({ type, data }) {
    if (type !== "row.changed" || data.row !== this.row.id) return;
    await this.changes.settled;
    if (data.version <= this.row.version) return;
    const theirs = await changesSince(this.row);
    if (data.version <= this.row.version) return;
    const words = h("div", "This row has changed since you opened it.", theirs);
    this.alert(
      h(
        "div.notice",
        words,
        button("Show it now", ".", () => this.actions.reload()),
      ),
    );
  }

  alert(notice) {
    fill(this.#alerts, notice);
  }

  /** Point at a cell. Any editor closes, and what it held stays as that cell's draft. */
  choose(column) {
    if (column !== this.column) this.candidates = [];
    this.column = column;
    this.#closeEditor();
    this.panel.reveal();
    this.viewer.reveal();
    this.#loadCandidates();
  }

  chooseNextInDoubt() {
    this.choose(this.#named(this.row.start_at) ?? this.column);
  }

  edit() {
    const { name, formula } = this.column;
    if (formula) return toast(`${name} is worked out as ${formula}. Correct those cells instead.`);
    this.editing ??= new Editing(this, {
      save: () => this.#save(),
      close: () => this.#closeEditor(),
      discard: () => this.discardDraft(),
    });
    this.draw();
    this.editing.focus();
    return this.editing;
  }

  #save() {
    const { editing } = this;
    this.#closeEditor();
    this.actions.saveTyped(editing);
  }

  #closeEditor() {
    this.editing = null;
    this.draw();
  }

  discardDraft() {
    const { name } = this.column;
    const draft = this.drafts.get(name);
    this.drafts.discard(name);
    this.#closeEditor();
    const undo = () => {
      this.drafts.set(name, draft);
      this.draw();
    };
    if (draft !== undefined) toast(`Discarded what you typed in ${name}`, { undo });
  }

  take(offer) {
    if (offer.match) return this.actions.match(offer.match, offer.line, offer.value);
    if (offer.isCurrent) return this.actions.decideCell("approve", this.column);
    return this.actions.set(this.column, offer.value);
  }

  /** A new version has come. Other pages or other columns need a new screen; the drafts will be there too. */
  rowChanged() {
    if (this.left) return;
    if (this.row.id !== this.#first.id) return go("row", { id: this.row.id }); // it was joined to that one
    const shape = (row) => [row.hash, row.pages, row.stack, Object.keys(row.values)];
    if (!same(shape(this.row), shape(this.#first))) return reopen();
    this.draw();
    this.#loadCandidates();
    this.#loadLines();
  }

  /** Draw all but the editor, which only its user changes. */
  draw() {
    const { row } = this;
    const title = h("h1", { title: row.file }, h("bdi", baseName(row.file)));
    const history = button("History", "h", () => this.#history(), "quiet");
    fill(this.#header, button("Back", "Esc", backToList, "quiet"), title, badge(row.status), history);
    this.element.classList.toggle("tabular", this.column.shape === "records" && !!this.editing);
    this.panel.draw();
    this.mark();
  }

  mark() {
    const preview = this.editing?.preview;
    this.viewer.mark(marksOf(preview ?? this.row, this.column, { ...this.lines, ...preview?.lines }, this.offers));
  }

  async #loadCandidates() {
    const { row, column } = this;
    if (!this.editable || !row.pages.length || column.formula) return;
    const still = stillness();
    const candidates = await get(`/rows/${row.id}/candidates`, { column: column.name });
    if (row !== this.row || column !== this.column || same(candidates, this.candidates)) return;
    this.candidates = candidates;
    this.draw();
    if (still()) this.panel.reveal();
  }

  async #loadLines() {
    const { row } = this;
    if (!row.pages.length || !Object.values(row.values).some(Array.isArray)) return;
    const lines = await get(`/rows/${row.id}/lines`);
    if (row !== this.row) return;
    this.lines = lines;
    this.draw();
  }

  #history() {
    showHistory(this.row, this.columns, this.editable && this.actions.restore);
  }

  async #turn(step) {
    const id = await neighbour(this.row.id, step);
    if (this.left || isEngaged()) return;
    if (id) go("row", { id });
    else toast(`This is the ${step > 0 ? "last" : "first"} row.`);
  }

  /** After a decision: the next row that still needs one, or else the list. */
  async moveOn() {
    const id = await neighbour(this.row.id, 1);
    if (this.left || isEngaged()) return;
    following = id;
    if (id) go("row", { id });
    else backToList();
  }

  #footer() {
    const decide = (verb) => once(() => this.actions.decideRow(verb));
    const buttons = [
      button("Reject", "r", decide("reject"), "danger"),
      button("Approve", "a", decide("approve"), "primary"),
    ];
    return h("footer", this.note.element, buttons);
  }

  #movingKeys() {
    const move = (step) => () => this.choose(this.columns[this.columns.indexOf(this.column) + step] ?? this.column);
    return {
      j: { does: "Next cell", label: "j ↓", act: move(1), moves: true },
      k: { does: "Previous cell", label: "k ↑", act: move(-1), moves: true },
      ArrowDown: { act: move(1), moves: true },
      ArrowUp: { act: move(-1), moves: true },
      "]": { does: "Next row", act: () => this.#turn(1) },
      "[": { does: "Previous row", act: () => this.#turn(-1) },
      h: { does: "History", act: () => this.#history(), alone: this.editable },
      ".": { does: "Reload the row", act: () => this.actions.reload() },
      Escape: {
        does: "Back to the list",
        label: "Esc",
        act: () => (this.editing ? this.#closeEditor() : backToList()),
      },
    };
  }

  #decidingKeys() {
    const { actions } = this;
    const changing = (does, act, label) => ({ does, act, label, alone: true });
    const digit = (key) => () => {
      const offer = this.offers[key - 1];
      if (offer) this.take(offer);
      else this.onText(key);
    };
    return {
      ...Object.fromEntries([..."23456789"].map((key) => [key, changing(null, digit(key))])),
      1: changing("Take a value that is offered", digit("1"), "1–9"),
      e: { does: "Edit the cell", label: "e Enter", act: () => this.edit() },
      Enter: { act: () => (this.editing ? this.#save() : this.edit()) },
      c: changing("Confirm the cell", () => actions.decideCell("approve", this.column)),
      x: changing("Empty the cell", () => actions.set(this.column, null)),
      d: changing("Reject the cell", () => actions.decideCell("reject", this.column)),
      m: changing("Have the cell read again", () => actions.readAgain(this.column)),
      a: changing("Approve the row", () => actions.decideRow("approve")),
      r: changing("Reject the row", () => actions.decideRow("reject")),
      n: { does: "Write a note", act: () => this.note.focus() },
      u: changing("Undo", () => actions.undo()),
    };
  }
}
