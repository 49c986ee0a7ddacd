// What the screens share, and moving between them. The address's fragment says which screen is open.

import { queryOf } from "./api.js";

export const state = {
  me: null,
  views: [],
  view: null,
  /** The list that a row was opened from: where to go back to, and which row is next. */
  list: null,
};

export const may = (action) => state.me.may.includes(action);
export const address = (screen, parameters = {}) => `#/${screen}?${queryOf({ view: state.view?.name, ...parameters })}`;
export const go = (screen, parameters) => location.assign(address(screen, parameters));
