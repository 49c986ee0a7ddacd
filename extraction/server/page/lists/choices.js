// A list's filters and order. They stand in the address, so a reload, Back or a link finds the list the same.

import { kept } from "../base/kept.js";
import { address, state } from "../base/state.js";

export const PAGE = 50;

/** The last amount in the first rule that has any, or else in the view: a sum is listed after its parts. */
export function amountColumn() {
  const amounts = state.view.columns.filter((column) => column.type === "decimal");
  const ruled = state.view.rules.map((rule) => amounts.findLast((column) => rule.includes(column.name)));
  return ruled.find(Boolean) ?? amounts.at(-1);
}

export function firstChoices(list) {
  const order = amountColumn() && { sort: amountColumn().name, descending: true };
  return { offset: 0, where: [], ...(list === "queue" && { status: "review", ...order }) };
}

const lastChoices = (list) => kept(sessionStorage, `choices ${list} ${state.view.name}`);

/** An address that a list wrote has an offset, and says everything. A bare one means the list as it was left. */
export function choicesFrom(list, parameters) {
  const { view, offset, descending, by_layout, ...texts } = Object.fromEntries(parameters);
  if (offset === undefined) {
    const narrowed = Object.values(texts).some(Boolean);
    return (
      (!narrowed && lastChoices(list).get()) || { ...firstChoices(list), ...texts, where: parameters.getAll("where") }
    );
  }
  const flags = { descending: descending === "true", by_layout: by_layout === "true" };
  return { ...texts, ...flags, offset: Number(offset), where: parameters.getAll("where") };
}

export function keepChoices(list, query) {
  lastChoices(list).set(query);
  history.replaceState(null, "", address(list, query));
}
