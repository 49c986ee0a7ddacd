// One row beside its document.

import { get, post } from "./api.js";
import { candidateList, cellLine, outcome, problemList, provenance, recordTable } from "./cells.js";
import { badge, baseName, button, debounced, fill, h, toast } from "./dom.js";
import { editorOf } from "./editor.js";
import { showHistory } from "./history.js";
import { neighbour } from "./lists.js";
import { address, go, may, state } from "./state.js";
import { viewerOf } from "./viewer.js";

/** The last row that this person approved or rejected, so that the next row's screen can take it back. */
let lastDecided = null;
let decidedAt = -Infinity;
const DOUBLE_TAP = 500; // milliseconds in which a second press is a slip, not a decision on the next row

export async function rowScreen(parameters) {
  const row = await get(`/rows/${Number(parameters.get("id"))}`);
  state.view = state.views.find((view) => view.name === row.view);
  return new RowScreen(row, state.view.columns);
}

class RowScreen {
  candidates = [];
  editor = null;
  changes = 0;
  refusals = 0;
  busy = Promise.resolve();
  header = h("header");
  alerts = h("div.alerts", { role: "alert" });
  list = h("div.cells");
  note = h("input", { "aria-label": "Note", placeholder: "Add a note  n", maxlength: 2000 });

  constructor(row, columns) {
    this.row = row;
    this.columns = columns;
    this.editable = may("review") && !row.duplicate_of;
    this.at = this.firstInDoubt() ?? 0;
    this.viewer = viewerOf(row, this.editable && ((words) => this.pick(words)));
    this.element = h("section.row", this.viewer.element, h("aside", this.header, this.alerts, this.list, this.editable && this.footer()));
    this.keys = { ...this.movingKeys(), ...(this.editable && this.decidingKeys()), ...this.viewer.keys };
  }

  get column() {
    return this.columns[this.at];
  }

  onShow = () => this.choose(this.at);

  onLeave() {
    this.left = true;
    this.viewer.close();
  }

  /** The row is not swapped under the reader's eyes: they would approve what they have not seen. */
  async onEvent({ type, data }) {
    await this.busy;
    if (type !== "row.changed" || data.row !== this.row.id || data.version <= this.row.version) return;
    fill(this.alerts, h("div.notice", "This row has changed since you opened it.", button("Show it now", ".", () => this.reload())));
  }

  movingKeys() {
    const move = (step) => () => this.choose(Math.max(0, Math.min(this.at + step, this.columns.length - 1)));
    return {
      j: ["Next cell", move(1), "j ↓"],
      k: ["Previous cell", move(-1), "k ↑"],
      ArrowDown: [null, move(1)],
      ArrowUp: [null, move(-1)],
      "]": ["Next row", () => this.leave(1)],
      "[": ["Previous row", () => this.leave(-1)],
      h: ["History", () => this.history()],
      ".": ["Reload the row", () => this.reload()],
      Escape: ["Back to the list", () => (this.editor ? this.choose(this.at) : this.back()), "Esc"],
    };
  }

  decidingKeys() {
    const digits = [..."123456789"].map((digit, at) => [digit, [at ? null : "Take a candidate", () => this.take(at), "1–9"]]);
    return {
      ...Object.fromEntries(digits),
      e: ["Edit the cell", () => this.edit(), "e Enter"],
      Enter: [null, () => (this.editor ? this.save(this.editor.value()) : this.edit())],
      c: ["Confirm the cell", () => this.decideCell("approve")],
      x: ["Empty the cell", () => this.save(null)],
      d: ["Reject the cell", () => this.decideCell("reject")],
      m: ["Have the cell read again", () => this.readAgain()],
      a: ["Approve the row", () => this.decide("approve", "Approved")],
      r: ["Reject the row", () => this.decide("reject", "Rejected")],
      n: ["Write a note", () => this.note.focus()],
      u: ["Undo", () => this.undo()],
    };
  }

  footer() {
    const onsubmit = async (event) => {
      event.preventDefault();
      this.note.blur();
      if (!this.note.value.trim()) return;
      if (this.awaitingNote) this.awaitingNote();
      else if ((await this.change("notes")) && !this.editor) this.draw();
    };
    this.note.onblur = () => setTimeout(() => (this.awaitingNote = null));
    const [approve, reject] = [() => this.decide("approve", "Approved"), () => this.decide("reject", "Rejected")];
    return h("footer", h("form", { onsubmit }, this.note), button("Reject", "r", reject, "danger"), button("Approve", "a", approve, "primary"));
  }

  firstInDoubt() {
    const at = this.columns.findIndex(({ name }) => name === this.row.start_at);
    return at < 0 ? null : at;
  }

  async choose(at) {
    [this.at, this.editor, this.picking, this.candidates] = [at, null, null, []];
    this.draw();
    this.list.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    this.viewer.reveal();
    if (!this.editable || !this.row.pages.length) return;
    const asked = (this.asked = get(`/rows/${this.row.id}/candidates`, { column: this.column.name }));
    const candidates = await asked;
    if (asked !== this.asked || this.editor) return;
    this.candidates = candidates;
    this.draw();
    this.list.querySelector(".chosen").scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { row } = this;
    const title = h("h1", { title: row.file }, h("bdi", baseName(row.file)));
    fill(this.header, button("Back", "Esc", () => this.back(), "quiet"), title, badge(row.status), button("History", "h", () => this.history(), "quiet"));
    const original = row.duplicate_of && h("a.notice", { href: address("row", { id: row.duplicate_of }) }, "Open the original to change it");
    const notes = row.notes.map(({ actor, note }) => h("p.note", h("strong", actor), " ", note));
    const cells = this.columns.map((column, at) => {
      const cell = row.cells[column.name] ?? { problems: [] };
      const chosen = at === this.at;
      const line = cellLine(column, row, () => (chosen && this.editable ? this.edit() : this.choose(at)));
      return h(chosen ? "div.cell.chosen" : "div.cell", { "data-column": column.name }, line, chosen && this.details(column, cell));
    });
    fill(this.list, problemList(row.problems), original, notes, cells);
    this.mark(row);
  }

  details(column, cell) {
    const actions = [
      button("Confirm", "c", () => this.decideCell("approve")),
      button("Edit", "e", () => this.edit()),
      button("Empty", "x", () => this.save(null)),
      button("Read again", "m", () => this.readAgain()),
    ];
    return h(
      "div.details",
      problemList(cell.problems),
      recordTable(column, this.row.values[column.name]),
      provenance(cell),
      candidateList(this.candidates, (at) => this.take(at)),
      this.editable && h("div.actions", actions),
      this.editable && this.row.pages.length > 0 && h("p.faint.small", "Or click the value on the page. Drag over several words."),
    );
  }

  mark(row) {
    const cells = Object.entries(row.cells).map(([name, { page, box, status }]) => {
      const chosen = name === this.column.name;
      return { page, box, style: chosen ? `${status}.chosen` : status, label: chosen && name };
    });
    const candidates = this.candidates.map(({ page, box }, at) => ({ page, box, style: "offer", label: String(at + 1) }));
    this.viewer.mark([...cells, ...candidates]);
  }

  edit() {
    if (this.editor) return this.editor.focus();
    const column = this.column;
    const editor = (this.editor = editorOf(column, this.row.values[column.name]));
    const verdict = h("div", { "aria-live": "polite" }, problemList(this.row.cells[column.name]?.problems ?? []));
    let latest = 0;
    const check = async () => {
      const mine = ++latest;
      const after = await post(`/rows/${this.row.id}/preview`, { values: { [column.name]: editor.value() } }).catch((error) => error);
      if (mine !== latest || this.editor !== editor) return;
      fill(verdict, after instanceof Error ? problemList([{ message: after.message }]) : outcome(column, this.row, after));
      if (!(after instanceof Error)) this.mark(after);
    };
    const onsubmit = (event) => {
      event.preventDefault();
      this.save(editor.value());
    };
    const onkeydown = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.choose(this.at);
    };
    const actions = h("div.actions", h("button.primary", "Save", h("kbd", "Enter")), button("Cancel", "Esc", () => this.choose(this.at)));
    this.candidates = [];
    this.mark(this.row);
    this.list.querySelector(".details").replaceWith(h("form.details", { onsubmit, onkeydown, oninput: debounced(check, 150) }, editor.element, verdict, actions));
    editor.focus();
  }

  /** Words from the page go into the editor and are not saved yet, so that a stray click changes nothing. */
  pick({ page, first, last }) {
    this.edit();
    const input = this.editor.target();
    const parameters = { column: this.column.name, field: input.dataset.field, first, last };
    this.picking = get(`/rows/${this.row.id}/pages/${page}/text`, parameters).then(({ text }) => {
      this.picking = null;
      input.value = text;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  take(at) {
    if (this.candidates[at]) this.save(this.candidates[at].value, true);
  }

  save(value, exact = false) {
    document.activeElement.blur(); // at once, so that the next key is a command and not more text
    const saving = this.correct(value, exact);
    this.saving = saving.catch(() => (this.refusals += 1));
    return saving;
  }

  async correct(value, exact) {
    if (this.picking && this.editor) {
      await this.picking;
      value = this.editor.value();
    }
    const saved = await this.change("corrections", { column: this.column.name, value, exact }, () => this.save(value, exact));
    if (saved) this.choose(this.firstInDoubt() ?? this.at);
    else if (!this.awaitingNote) this.editor?.focus();
  }

  async decideCell(verb) {
    if (await this.change(verb, { column: this.column.name }, () => this.decideCell(verb))) this.choose(this.firstInDoubt() ?? this.at);
  }

  async readAgain() {
    toast(`Reading ${this.column.name} again…`);
    const done = await this.change("re-extract", { column: this.column.name });
    if (!done) return;
    toast(done.message);
    this.choose(this.at);
  }

  async decide(verb, done) {
    const refusals = this.refusals;
    await this.saving;
    await this.busy;
    if (this.decided || refusals !== this.refusals || performance.now() - decidedAt < DOUBLE_TAP) return;
    if (this.editor) return toast("Save or cancel your edit first.", { error: true });
    this.decided = true;
    if (!(await this.change(verb, {}, () => this.decide(verb, done)))) return void (this.decided = false);
    [lastDecided, decidedAt] = [this.row, performance.now()];
    toast(`${done} ${baseName(this.row.file)}`, { action: button("Undo", "u", undoDecision, "quiet") });
    await this.leave(1, true);
  }

  async undo() {
    await this.busy;
    if (!this.changes && lastDecided && lastDecided.id !== this.row.id) return undoDecision();
    if (await this.change("undo")) this.choose(this.at);
  }

  history() {
    const restore = async (version) => (await this.change("restore", { version })) && this.choose(this.at);
    return showHistory(this.row, this.columns, this.editable && restore);
  }

  /**
   * Changes go one at a time, each on the version that the last one made. Resolves with null if it was refused.
   * If it was refused for want of a note, `again` is called once one has been written.
   */
  change(operation, body = {}, again = null) {
    const refusals = this.refusals;
    const send = async () => {
      if (refusals !== this.refusals) return null; // it counted on a change that failed
      const before = this.row;
      try {
        this.row = await post(`/rows/${this.row.id}/${operation}`, { ...body, seen: this.row.version, note: this.note.value });
      } catch (error) {
        return this.refused(error, again);
      }
      this.changes += 1;
      this.note.value = "";
      this.reportOthers(before, body.column);
      return this.row;
    };
    return (this.busy = this.busy.then(send));
  }

  /** Settling one cell can let the loop mend another. An approval typed ahead must not cover a value unseen. */
  reportOthers(before, column) {
    const differs = (name) => JSON.stringify(before.values[name]) !== JSON.stringify(this.row.values[name]);
    const others = column ? Object.keys(this.row.values).filter((name) => name !== column && differs(name)) : [];
    if (others.length) this.refusals += 1;
    fill(this.alerts, others.length > 0 && h("div.notice", `That also changed ${others.join(", ")}. Look before you approve.`));
  }

  async refused(error, again) {
    this.refusals += 1;
    if (error.status === 428) {
      this.awaitingNote = again;
      this.note.focus();
    }
    if (error.status === 409) await this.reload().catch(() => null);
    fill(this.alerts, h("div.notice.error", error.message));
    return null;
  }

  async reload() {
    const row = await get(`/rows/${this.row.id}`);
    if (row.hash !== this.row.hash) return dispatchEvent(new Event("hashchange")); // other pages, too
    this.row = row;
    fill(this.alerts);
    this.choose(this.at);
  }

  async leave(step, orBack = false) {
    const id = await neighbour(this.row.id, step);
    if (this.left) return;
    if (id) go("row", { id });
    else if (orBack) this.back();
    else toast(`This is the ${step > 0 ? "last" : "first"} row.`);
  }

  back = () => go(state.list?.name ?? "queue");
}

async function undoDecision() {
  const row = lastDecided;
  if (!row) return;
  [lastDecided, decidedAt] = [null, -Infinity];
  await post(`/rows/${row.id}/undo`, { seen: row.version });
  toast(`Took back the decision on ${baseName(row.file)}`);
  go("row", { id: row.id });
}
