// The controls above a list.

import { debounced, h, menu, number } from "../base/dom.js";
import { state } from "../base/state.js";

const STATUSES = ["verified", "approved", "review", "rejected", "pending", "failed", "duplicate"];
const CONDITIONS = { has: "contains", eq: "is", min: "at least", max: "at most", empty: "is empty" };
const SEARCH_DELAY = 200; // milliseconds after the last keystroke

/** `query()` gives the list's choices, and `change` alters some. Call `recount` when the view's counts have changed. */
export function toolsOf(list, query, change) {
  const search = h("input", { type: "search", placeholder: "Find a file  /", "aria-label": "Find a file" });
  search.value = query().file ?? "";
  search.oninput = debounced(() => change({ file: search.value }), SEARCH_DELAY);
  const anyStatus = [["", "Any status"], ...STATUSES.map((status) => [status, status])];
  const statuses = menu("Status", anyStatus, query().status, (status) => change({ status }));
  const batches = menu("Batch", [["", "Any batch"]], "", (batch) => change({ batch }));
  const filter = filterForm((added) => change({ where: [...new Set([...query().where, added])] }));
  const grouped = h("input", { type: "checkbox", checked: !!query().by_layout });
  grouped.onchange = () => change({ by_layout: grouped.checked });

  /** The menus are changed in place, as one may be open. */
  function recount() {
    for (const option of [...statuses.options].slice(1)) {
      option.text = `${option.value} (${number(state.view.rows[option.value] ?? 0)})`;
    }
    const listed = [...batches.options].map((option) => option.value);
    const added = state.view.batches.filter((batch) => !listed.includes(batch));
    batches.append(...added.map((batch) => h("option", { value: batch, selected: batch === query().batch }, batch)));
    batches.hidden = !state.view.batches.length;
  }

  recount();
  const isQueue = list === "queue";
  return {
    elements: [search, !isQueue && statuses, batches, filter, isQueue && h("label", grouped, "Group by layout")],
    recount,
    keys: {
      "/": { does: "Find a file", act: () => search.focus() },
      f: { does: "Filter by a column", act: () => filter.elements[0].focus() },
      ...(isQueue && { y: { does: "Group by layout", act: () => grouped.click() } }),
    },
  };
}

function filterForm(add) {
  const plain = state.view.columns.filter((column) => column.type !== "json");
  const names = plain.map(({ name }) => [name, name]);
  const column = menu("Column", names);
  const condition = menu("Condition", Object.entries(CONDITIONS));
  const value = h("input", { "aria-label": "Value", placeholder: "Value", size: 10 });
  const onsubmit = (event) => {
    event.preventDefault();
    add(`${column.value}:${condition.value}:${condition.value === "empty" ? "" : value.value}`);
    value.select();
    document.activeElement.blur();
  };
  return h("form.filter", { onsubmit, hidden: !plain.length }, column, condition, value, h("button.plain", "Filter"));
}

/** `keep` is given the filters that remain when one is removed. */
export function chips(filters, keep) {
  return filters.map((filter) => {
    const words = filter.replace(/:(has|eq|min|max|empty):/, (_, condition) => ` ${CONDITIONS[condition]} `);
    const onclick = () => keep(filters.filter((other) => other !== filter));
    return h("button.chip", { onclick, title: "Remove this filter" }, words, h("span", { "aria-hidden": "true" }, "×"));
  });
}
