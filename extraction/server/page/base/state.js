// What the screens share, and moving between them. The address's fragment says which screen is open.

import { get, queryOf, session } from "./api.js";

export const state = { me: null, views: [], view: null };

export const may = (action) => state.me.may.includes(action);
export const address = (screen, parameters = {}) => `#/${screen}?${queryOf({ view: state.view?.name, ...parameters })}`;
export const go = (screen, parameters) => location.assign(address(screen, parameters));

/** Draw the screen again from the start. */
export const reopen = () => dispatchEvent(new Event("hashchange"));

/** Fetch the views with their counts, and tell whoever listens for "views". */
export async function loadViews(wanted) {
  state.views = await get("/views");
  const name = wanted ?? state.view?.name;
  state.view = state.views.find((view) => view.name === name) ?? state.views[0];
  dispatchEvent(new Event("views"));
}

/** The address and the drafts stay, so that signing in again leads back to the same work. */
export function signedOut() {
  session.clear();
  location.reload();
}
