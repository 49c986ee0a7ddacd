// A cell while it is edited: its fields, its draft, and what saving it would do.

import { get, post } from "../base/api.js";
import { button, debounced, fill, h, kbd, same, shown } from "../base/dom.js";
import { editorOf } from "./editors.js";
import { problemList, whereLinesAre } from "./evidence.js";

const PREVIEW_DELAY = 150; // milliseconds after the last keystroke

export class Editing {
  /** The row as it would be with what is typed, once the server has said. */
  preview = null;
  #screen;
  #editor;
  #untouched;
  #picking = null;
  #checks = 0;
  #verdict = h("div", { "aria-live": "polite" });

  constructor(screen, { save, close, discard }) {
    const { row, column, drafts } = screen;
    this.#screen = screen;
    this.column = column;
    this.#editor = editorOf(column, row.values[column.name]);
    this.#untouched = this.#editor.value();
    if (this.#hasDraft) this.#editor = editorOf(column, drafts.get(column.name));
    fill(this.#verdict, problemList(row.cells[column.name]?.problems ?? []));

    const buttons = [
      h("button.primary", "Save", kbd("Enter")),
      button("Close", "Esc", close),
      button("Discard", null, discard, "quiet"),
    ];
    const saving = h("div.saving", h("div.actions", buttons), this.#verdict);
    this.element = h("form.details", this.#editor.element, saving);
    const check = debounced(() => this.#check(), PREVIEW_DELAY);
    this.element.oninput = () => {
      this.#keep();
      check();
    };
    this.element.onsubmit = (event) => {
      event.preventDefault();
      save();
    };
    this.element.onkeydown = (event) => {
      // In a field that wraps, Enter would begin a new line. While composing, it chooses a character.
      const saves = event.key === "Enter" && event.target.matches("input, textarea");
      if (event.isComposing || !(saves || event.key === "Escape")) return;
      event.preventDefault();
      if (!saves) close();
      else if (!event.repeat) save();
    };
    if (this.#hasDraft) check();
  }

  get #hasDraft() {
    return this.#screen.drafts.has(this.column.name);
  }

  /** Typing replaces the saved value, and adds to a draft. */
  focus() {
    const input = this.#editor.target();
    input.focus();
    if (this.#hasDraft || this.column.shape) input.setSelectionRange(input.value.length, input.value.length);
    else input.select();
  }

  insert(text) {
    const input = this.#editor.target();
    input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Words from the page go into the field and are not saved yet, so that a stray click changes nothing. */
  pick({ page, first, last }) {
    const input = this.#editor.target();
    const before = input.value;
    const parameters = { column: this.column.name, field: input.dataset.field, first, last };
    const picking = get(`/rows/${this.#screen.row.id}/pages/${page}/text`, parameters).then(({ text }) => {
      const typedSince = input.value !== before;
      if (typedSince || this.#picking !== picking) return;
      input.value = text;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
    this.#picking = picking;
    return picking;
  }

  async value() {
    await this.#picking;
    return this.#editor.value();
  }

  #keep() {
    const { drafts } = this.#screen;
    const value = this.#editor.value();
    this.#picking = null;
    if (same(value, this.#untouched)) drafts.discard(this.column.name);
    else drafts.set(this.column.name, value);
  }

  async #check() {
    const { row } = this.#screen;
    const mine = ++this.#checks;
    const isWanted = () => mine === this.#checks && this.#screen.editing === this;
    if (!isWanted()) return;
    try {
      const after = await post(`/rows/${row.id}/preview`, { values: { [this.column.name]: this.#editor.value() } });
      if (!isWanted()) return;
      this.preview = after;
      fill(this.#verdict, outcome(this.column, row, after));
      this.#screen.mark();
    } catch (error) {
      if (isWanted()) fill(this.#verdict, problemList([{ message: error.message }]));
    }
  }
}

/** What saving an edit would do to the row. */
function outcome({ name }, before, after) {
  const problemsOf = (row) => Object.values(row.cells).flatMap((cell) => cell.problems);
  const failures = (row) => problemsOf(row).filter((problem) => problem.code === "rule_failed");
  const mended = failures(before).length > 0 && !failures(after).length;
  const reading = ["Reads as ", h("strong", shown(after.values[name])), whereItIs(name, after), ". "];
  return [
    h("p.small", reading, mended && h("span.good", "No rule fails now.")),
    problemList([...(after.cells[name]?.problems ?? []), ...failures(after)]),
  ];
}

function whereItIs(name, row) {
  if (row.values[name] == null) return "";
  if (row.lines[name]) return whereLinesAre(row.lines[name]);
  return row.cells[name]?.page ? ", found on the page" : ", not found on the page";
}
