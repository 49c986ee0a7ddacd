// The list that a row was opened from: which row is next, and where to go back to. It outlasts a reload.

import { get, ofView } from "../base/api.js";
import { kept } from "../base/kept.js";
import { go, state } from "../base/state.js";
import { PAGE, firstChoices } from "./choices.js";

const MOST_ROWS = 1000; // that one request may ask for
const stored = () => kept(sessionStorage, `trail ${state.view.name}`);

/** A row that was reached by a link leads on to the queue. */
const trail = () => stored().get() ?? { list: "queue", query: firstChoices("queue"), ids: [], last: null };

export const beginTrail = (list, query, ids) => stored().set({ list, query, ids, last: null });

export function visited(id) {
  const { ids, ...rest } = trail();
  stored().set({ ...rest, ids: ids.includes(id) ? ids : [...ids, id], last: id });
}

/** Where the pointer belongs among a list's rows: on the row last visited or, if that has left, on the next. */
export function placeAmong(list, rows) {
  const { ids, last, list: from } = trail();
  const onward = from === list && last ? ids.slice(ids.indexOf(last)) : [];
  const places = onward.map((id) => rows.findIndex((row) => row.id === id));
  return places.find((place) => place >= 0) ?? 0;
}

export async function backToList() {
  const { list, query, ids, last } = trail();
  if (ids.indexOf(last) < PAGE) return go(list, query);
  const onward = new Set(ids.slice(ids.indexOf(last)));
  const place = (await currentRows(query, ids)).findIndex((row) => onward.has(row.id));
  go(list, { ...query, offset: query.offset + Math.floor(Math.max(place, 0) / PAGE) * PAGE });
}

/** The list as it now stands, from the trail's start to a page past its end. Settled rows have left the queue. */
async function currentRows(query, ids) {
  const limit = Math.min(ids.length + PAGE, MOST_ROWS);
  return (await get(ofView(state.view, "rows"), { ...query, limit })).rows;
}

/** The row before this one, or the next that still belongs in the list: a colleague may have settled some. */
export async function neighbour(id, step) {
  const { query, ids } = trail();
  const at = ids.indexOf(id);
  if (step < 0) return ids[at - 1] ?? null;
  const current = (await currentRows(query, ids)).map((row) => row.id);
  const longer = [...new Set([...ids, ...current])];
  stored().set({ ...trail(), ids: longer });
  return longer.slice(at + 1).find((other) => current.includes(other)) ?? null;
}
