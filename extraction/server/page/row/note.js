// The field for a note. A note goes alone, or with the next change.

import { h } from "../base/dom.js";
import { noteDraftOf } from "./drafts.js";

export class Note {
  #input = h("input", { "aria-label": "Note", placeholder: "Add a note  n", maxlength: 2000 });
  #draft;
  #sent = null;
  #wantedBy = null;

  constructor(row, sendAlone) {
    this.#draft = noteDraftOf(row);
    this.#input.value = this.#draft.get() ?? "";
    this.#input.oninput = () => {
      this.#sent = null;
      if (this.text) this.#draft.set(this.text);
      else this.#draft.clear();
    };
    this.#input.onblur = () => (this.#wantedBy = null);
    const onsubmit = (event) => {
      event.preventDefault();
      const send = this.#wantedBy ?? sendAlone;
      this.#input.blur();
      if (this.text.trim()) send();
    };
    this.element = h("form", { onsubmit }, this.#input);
  }

  get text() {
    return this.#input.value;
  }

  /** `wantedBy` is a change that was refused for want of a note. Enter makes it again, unless the field is left first. */
  focus(wantedBy = null) {
    this.#input.focus();
    this.#wantedBy = wantedBy;
  }

  /** Of two changes that were made while one note stood in the field, only the first carries it. */
  unsent(text) {
    return text === this.#sent ? "" : text;
  }

  saved(text) {
    if (!text || text !== this.text) return;
    this.#sent = text;
    this.#input.value = "";
    if (this.#draft.get() === text) this.#draft.clear();
  }
}
