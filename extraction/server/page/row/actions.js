// What a person can do to a row, and what the screen does when the server answers.
// An answer redraws values at once. It moves the pointer or the focus only if the person has been still since asking.

import { post, refusal } from "../base/api.js";
import { baseName, h } from "../base/dom.js";
import { isEngaged, stillness } from "../base/keyboard.js";
import { ask, dismissToast, toast, toastOffersUndo } from "../base/overlays.js";
import { address, go, reopen, signedOut } from "../base/state.js";
import { changesSince, lastDecision } from "./history.js";

const GLANCE = 500; // milliseconds; a decision that comes sooner after a row has opened by itself is a slip
const DONE = { approve: "Approved", reject: "Rejected" };

export class Actions {
  /** The columns whose drafts are on their way to the server. */
  saving = new Set();
  #undoable = 0;
  #deciding = false;

  constructor(screen) {
    this.screen = screen;
  }

  /** Save what an editor holds, once any words clicked on the page have reached it. */
  saveTyped(editing) {
    const { name } = editing.column;
    const { screen } = this;
    this.saving.add(name);
    screen.draw();
    const change = this.#change("corrections", {
      typed: true,
      body: async () => ({ column: name, value: await editing.value() }),
      saved: ({ value }) => screen.drafts.saved(name, value),
      onward: () => screen.chooseNextInDoubt(),
      back: () => screen.edit(),
      again: () => this.saveTyped(editing),
    });
    return change.finally(() => {
      this.saving.delete(name);
      screen.draw();
    });
  }

  /** Set a value that the server gave, or null. */
  set(column, value) {
    return this.#change("corrections", {
      body: () => ({ column: column.name, value, exact: true }),
      onward: () => this.screen.chooseNextInDoubt(),
      again: () => this.set(column, value),
    });
  }

  decideCell(verb, column) {
    return this.#change(verb, {
      body: () => {
        if (verb === "approve") this.#requireNoDraft([column.name]);
        return { column: column.name };
      },
      onward: () => this.screen.chooseNextInDoubt(),
      again: () => this.decideCell(verb, column),
    });
  }

  readAgain(column) {
    toast(`Reading ${column.name} again…`);
    return this.#change("re-extract", {
      body: () => ({ column: column.name }),
      saved: () => toast(this.screen.row.message),
    });
  }

  sendNote = () => this.#change("notes", { typed: true });

  restore = (version) => this.#change("restore", { body: () => ({ version }) });

  /** Take a printed name for that on a line of a lookup table, in every row. With no line, take that back. */
  match({ table, value }, line = null, name = null) {
    const undo = () => this.match({ table, value });
    return this.#change("matches", {
      body: () => ({ table, line, name }),
      saved: () => line && toast(`“${value}” is taken for ${name}, in every row.`, { undo }),
    });
  }

  /** Begin a new document at a page. */
  split = (page) => this.#divide("split", page);

  /** Say that a page begins no document; by default, the row's first. */
  join = (page) => this.#divide("join", page);

  #divide(operation, page) {
    const body = () => {
      this.#requireNoDraft(this.screen.drafts.names());
      return { page };
    };
    return this.#change(operation, { body });
  }

  decideRow(verb) {
    const { row, viewer, openedByItself } = this.screen;
    const decide = () => this.#decideRow(verb);
    if (this.#deciding) return;
    if (performance.now() - openedByItself < GLANCE) return toast("This is the next row. Look at it first.");
    if (verb === "approve" && viewer.state() === "loading") {
      return toast("The page is not drawn yet. Approve it once you can see it.", { error: true });
    }
    const contrary = verb === "approve" ? "rejected" : "approved";
    const label = verb === "approve" ? "Approve it all the same" : "Reject it all the same";
    if (row.status === contrary) return ask(`This row has been ${contrary}`, lastDecision(row), label, decide);
    if (verb === "approve" && viewer.state() === "failed") {
      return ask("The page could not be drawn", "You would approve values that you cannot check here.", label, decide);
    }
    return decide();
  }

  #decideRow(verb) {
    const { screen } = this;
    this.#deciding = true;
    const change = this.#change(verb, {
      body: () => {
        if (verb === "approve") this.#requireNoDraft(screen.columns.map(({ name }) => name));
        return {};
      },
      saved: () => {
        const { row } = screen;
        toast(`${DONE[verb]} ${baseName(row.file)}`, { undo: screen.left ? null : () => takeBack(row) });
        if (!isEngaged()) screen.moveOn();
      },
      again: () => this.#decideRow(verb),
    });
    return change.finally(() => (this.#deciding = false));
  }

  /** What this person has just done here is undone at once. Anything older is named first. */
  async undo() {
    const undo = () => this.#change("undo", {});
    const still = stillness();
    await this.screen.changes.settled;
    if (this.#undoable > 0) return undo();
    if (still()) ask("Undo an earlier decision?", lastDecision(this.screen.row), "Undo it", undo);
  }

  #requireNoDraft(names) {
    const unsaved = names.filter((name) => this.screen.drafts.has(name));
    if (unsaved.length)
      throw refusal(`What you typed in ${unsaved.join(", ")} is not saved. Save or discard it first.`);
  }

  /**
   * `body` is asked for in the change's turn. `saved` follows every success, and `onward` one that finds the person
   * still; `back` likewise follows a refusal. `again` repeats the change once it has the note that it lacked.
   */
  #change(operation, { body = () => ({}), typed, saved, onward, back, again }) {
    const { screen } = this;
    const { changes, note } = screen;
    const [still, noted] = [stillness(), note.text];
    if (toastOffersUndo()) dismissToast(); // from now on, Undo means this change
    const work = async () => {
      const sent = await body();
      const others = await changes.send(operation, { ...sent, note: note.unsent(noted) });
      this.#count(operation);
      if (operation !== "matches") note.saved(noted); // a match makes no version that could carry one
      saved?.(sent);
      const unasked = others.length > 0 && sent.column && operation !== "re-extract";
      screen.alert(unasked && h("div.notice", `That also changed ${others.join(", ")}. Look before you approve.`));
      screen.rowChanged();
      if (still() && !screen.left) onward?.();
    };
    const refused = async (error) => {
      if (error.status === 401) return signedOut();
      if (screen.left) return toast(`${baseName(screen.row.file)} was not changed. ${error.message}`, { error: true });
      const theirs = error.status === 409 && (await this.#catchUp().catch(() => null));
      screen.alert(h("div.notice.error", h("div", error.message, theirs)));
      if (!still() || screen.left) return;
      if (error.status === 428) note.focus(again);
      else back?.();
    };
    const skipped = () => toast("What you did next was not sent. Look at the row, then do it again.", { error: true });
    return changes.inTurn({ work, refused, skipped, typed });
  }

  #count(operation) {
    if (operation === "undo") this.#undoable = Math.max(0, this.#undoable - 1);
    else if (["corrections", "approve", "reject", "restore"].includes(operation)) this.#undoable += 1;
  }

  /** Show the row as someone else has left it. Resolves with who changed what. */
  async #catchUp() {
    const { screen } = this;
    const seen = screen.row;
    await screen.changes.reload();
    this.#undoable = 0; // the last decision may now be theirs
    screen.rowChanged();
    return changesSince(seen);
  }

  reload() {
    const work = async () => {
      const theirs = await this.#catchUp();
      this.screen.alert(theirs && h("div.notice", theirs));
    };
    const refused = (error) => toast(error.message, { error: true });
    return this.screen.changes.inTurn({ work, refused, skipped: () => null, typed: true });
  }
}

async function takeBack(row) {
  await post(`/rows/${row.id}/undo`, { seen: row.version });
  toast(`Took back the decision on ${baseName(row.file)}`);
  if (isEngaged()) return;
  if (location.hash === address("row", { id: row.id })) reopen();
  else go("row", { id: row.id });
}
