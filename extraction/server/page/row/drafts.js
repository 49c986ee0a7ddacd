// What a person has typed on a row and the server has not yet taken. It is kept in the browser at every keystroke,
// and ends in two ways only: that very text is saved, or the person discards it.

import { baseName, fileOf, same } from "../base/dom.js";
import { kept } from "../base/kept.js";
import { state } from "../base/state.js";

/** Another workspace may be served at this address tomorrow. A file keeps its name when it is moved or split. */
const whose = (row) => `${state.me.name} ${row.id} ${baseName(fileOf(row))}`;

/** By column. */
export function draftsOf(row) {
  const store = kept(localStorage, `drafts ${whose(row)}`);
  const all = () => new Map(store.get());

  function discard(name) {
    const rest = all();
    rest.delete(name);
    if (rest.size) store.set([...rest]);
    else store.clear();
  }

  return {
    names: () => [...all().keys()],
    has: (name) => all().has(name),
    get: (name) => all().get(name),
    set: (name, value) => store.set([...all().set(name, value)]),
    discard,
    /** Whatever was typed after `value` was sent is still a draft. */
    saved: (name, value) => same(all().get(name), value) && discard(name),
  };
}

export const noteDraftOf = (row) => kept(localStorage, `note ${whose(row)}`);
