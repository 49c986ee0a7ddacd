// The queue and the grid: one table, with different first choices.

import { get, ofView } from "./api.js";
import { badge, baseName, brief, button, count, debounced, empty, fill, h, number, toast } from "./dom.js";
import { address, go, state } from "./state.js";

const PAGE = 50;
const STATUSES = ["verified", "approved", "review", "rejected", "pending", "failed", "duplicate"];
const isNumber = (column) => ["decimal", "integer"].includes(column.type);
const CONDITIONS = { has: "contains", eq: "is", min: "at least", max: "at most", empty: "is empty" };

/** Each list as it was left, so that coming back from a row finds it the same. */
const remembered = new Map();

export const queueScreen = (parameters) =>
  listScreen("queue", { status: "review", batch: parameters.get("batch") ?? "", sort: amountColumn()?.name, descending: !!amountColumn() });
export const gridScreen = () => listScreen("grid", {});

/** The last amount in the first rule that has any, or else in the view: a sum is listed after its parts. */
function amountColumn() {
  const amounts = state.view.columns.filter((column) => column.type === "decimal");
  const ruled = state.view.rules.map((rule) => amounts.findLast((column) => rule.includes(column.name)));
  return ruled.find(Boolean) ?? amounts.at(-1);
}

/** The row to open after this one: the next of the same list, or none. */
export async function neighbour(id, step) {
  const list = state.list?.view === state.view.name ? state.list : null;
  const at = list?.ids.indexOf(id) ?? -1;
  if (at < 0) return null;
  if (list.ids[at + step] || step < 0) return list.ids[at + step] ?? null;
  // Settled rows have left the queue, so its next page begins where this one did.
  const { rows } = await get(ofView(state.view, "rows"), { ...list.query, limit: list.ids.length + PAGE });
  list.ids.push(...rows.map((row) => row.id).filter((other) => !list.ids.includes(other)));
  return list.ids[at + 1] ?? null;
}

async function listScreen(name, firstChoices) {
  const view = state.view;
  const memory = `${name} ${view.name}`;
  if (!remembered.has(memory)) remembered.set(memory, { query: { offset: 0, where: [], ...firstChoices }, at: 0 });
  const list = remembered.get(memory);
  const { query } = list;
  const [body, pager, chips] = [h("div.sheet"), h("div.pager"), h("div.chips")];
  let page;
  let latest = 0;

  async function load() {
    const mine = ++latest;
    const loaded = await get(ofView(view, "rows"), { ...query, limit: PAGE });
    if (mine !== latest) return;
    if (!loaded.rows.length && query.offset) return change({});
    const pointed = loaded.rows.findIndex((row) => row.id === page?.rows[list.at]?.id);
    page = loaded;
    list.at = pointed < 0 ? Math.max(0, Math.min(list.at, page.rows.length - 1)) : pointed;
    draw();
  }

  async function change(changes) {
    const before = { ...query };
    Object.assign(query, { offset: 0 }, changes);
    [list.at, page] = [0, page && { ...page, rows: [] }];
    await load().catch(async (error) => {
      toast(error.message, { error: true });
      Object.assign(query, before);
      await load();
    });
  }

  function draw() {
    const focused = document.activeElement?.dataset.column;
    fill(body, page.rows.length ? tableOf(view, page.rows, query, name, sortBy, open) : nothing(name, query));
    fill(chips, query.where.map((filter) => chip(filter, () => change({ where: query.where.filter((f) => f !== filter) }))));
    const range = page.total > PAGE && `${number(query.offset + 1)}–${number(query.offset + page.rows.length)} of `;
    fill(pager, h("span.faint", range, count(page.total, "row")), range && [button("Previous", "[", () => turn(-1)), button("Next", "]", () => turn(1))]);
    [...body.querySelectorAll("th button")].find((heading) => heading.dataset.column === focused)?.focus();
    point(0, false);
  }

  function point(step, scroll = true) {
    list.at = Math.max(0, Math.min(list.at + step, page.rows.length - 1));
    const lines = body.querySelectorAll("tr.line");
    lines.forEach((line, at) => line.classList.toggle("pointed", at === list.at));
    if (!scroll) return;
    document.activeElement.blur(); // or Enter would press the last button used
    lines[list.at]?.querySelector("td").scrollIntoView({ block: "nearest" });
  }

  function open(at) {
    if (!page.rows[at]) return;
    list.at = at;
    state.list = { name, view: view.name, query: { ...query }, ids: page.rows.map((row) => row.id) };
    go("row", { id: page.rows[at].id });
  }

  const turn = (step) => {
    const offset = query.offset + step * PAGE;
    if (offset >= 0 && offset < page.total) change({ offset });
  };
  const sortBy = (column) =>
    change({ sort: column?.name, descending: query.sort === column?.name ? !query.descending : !!column && isNumber(column) });
  const search = h("input", { type: "search", placeholder: "Find a file  /", "aria-label": "Find a file", value: query.file });
  search.oninput = debounced(() => change({ file: search.value }), 200);
  const grouped = h("input", { type: "checkbox", checked: !!query.by_layout, onchange: () => change({ by_layout: grouped.checked }) });
  const filters = filterForm(view, (filter) => change({ where: [...new Set([...query.where, filter])] }));
  const menus = [name === "grid" && statusMenu(view, query, change), view.batches.length > 0 && batchMenu(view, query, change)];
  const tools = h("div.tools", search, menus, filters, name === "queue" && h("label", grouped, "Group by layout"), pager);
  await load();
  const reload = debounced(() => body.isConnected && load(), 300);
  return {
    element: h("section.list", tools, chips, body),
    onShow: () => point(0),
    onEvent: (event) => event.data.view === view.name && reload(),
    keys: {
      j: ["Next row", () => point(1), "j ↓"],
      k: ["Previous row", () => point(-1), "k ↑"],
      ArrowDown: [null, () => point(1)],
      ArrowUp: [null, () => point(-1)],
      Enter: ["Open the row", () => open(list.at)],
      "/": ["Find a file", () => search.focus()],
      f: ["Filter by a column", () => filters.elements[0].focus()],
      b: ["Sort by a column (Tab, then Enter)", () => body.querySelector("th button")?.focus()],
      "]": ["Next page", () => turn(1)],
      "[": ["Previous page", () => turn(-1)],
      ...(name === "queue" && { y: ["Group by layout", () => grouped.click()] }),
    },
  };
}

function tableOf(view, rows, query, name, sortBy, open) {
  const heading = (column) => {
    const order = query.sort === column?.name && (query.descending ? "descending" : "ascending");
    const sorter = h("button", { onclick: () => sortBy(column), "data-column": column?.name ?? "", title: column?.description }, column?.name ?? "File");
    return h(column && isNumber(column) ? "th.number" : "th", { "aria-sort": order }, column?.type === "json" ? column.name : sorter);
  };
  // The column that orders the queue stands first, as it would otherwise be off the screen in a wide view.
  const lead = name === "queue" ? view.columns.filter((column) => column.name === amountColumn()?.name) : [];
  const columns = [...lead, ...view.columns.filter((column) => !lead.includes(column))];
  const lines = rows.map((row, at) => [
    row.layout && row.layout.name !== rows[at - 1]?.layout.name && layoutLine(row.layout, columns.length + 2),
    h(
      "tr.line",
      { onclick: (event) => event.ctrlKey || event.metaKey || open(at) },
      h("td.file", h("a", { href: address("row", { id: row.id }), title: row.file, tabindex: -1 }, baseName(row.file))),
      name === "queue" ? why(row) : h("td", badge(row.status)),
      columns.map((column) => valueCell(column, row)),
    ),
  ]);
  const headings = [heading(undefined), h("th", name === "queue" ? "Why" : "Status"), columns.map(heading)];
  return h("table", h("thead", h("tr", headings)), h("tbody", lines));
}

function layoutLine(layout, width) {
  return h("tr.layout", h("th", { colspan: width }, layout.name, h("span.faint", count(layout.rows, "row"))));
}

function valueCell(column, row) {
  const text = brief(row.values[column.name]);
  const status = row.cells[column.name]?.status ?? "pending";
  return h(isNumber(column) ? "td.number" : "td", { title: text }, h(`bdi.in-${status}`, text || (status === "review" ? "?" : "")));
}

function why(row) {
  const doubted = Object.entries(row.cells).filter(([, cell]) => cell.status === "review");
  const problems = [...row.problems, ...doubted.flatMap(([, cell]) => cell.problems)];
  const messages = [...new Set(problems.map((problem) => problem.message))];
  const failedRule = problems.find((problem) => problem.code === "rule_failed");
  const main = (row.problems[0] ?? failedRule)?.message ?? `Check ${doubted.map(([name]) => name).join(", ")}`;
  return h("td.why", { title: messages.join("\n") }, main);
}

function nothing(name, query) {
  if (query.file || query.where.length || (name === "grid" && query.status)) return empty("No row matches", "Loosen the filters.");
  if (query.batch) return empty(`Nothing to review in ${query.batch}`, "Other batches may have rows that wait.");
  if (name === "grid") return empty("No rows yet", "Upload a document, or run this view on a folder.");
  const others = ["pending", "failed"].filter((status) => state.view.rows[status]);
  const rest = others.map((status) => `${number(state.view.rows[status])} ${status}`).join(" and ");
  return empty("Nothing to review", "Rows that need a person appear here as they are found.", rest && ` The grid has ${rest}.`);
}

function statusMenu(view, query, change) {
  const option = (status) => h("option", { value: status, selected: status === query.status }, `${status} (${number(view.rows[status] ?? 0)})`);
  const onchange = (event) => change({ status: event.target.value });
  return h("select", { "aria-label": "Status", onchange }, h("option", { value: "" }, "Any status"), STATUSES.map(option));
}

function batchMenu(view, query, change) {
  const option = (batch) => h("option", { value: batch, selected: batch === query.batch }, batch);
  const onchange = (event) => change({ batch: event.target.value });
  return h("select", { "aria-label": "Batch", onchange }, h("option", { value: "" }, "Any batch"), view.batches.map(option));
}

function filterForm(view, add) {
  const plain = view.columns.filter((column) => column.type !== "json");
  const column = h("select", { "aria-label": "Column" }, plain.map(({ name }) => h("option", { value: name }, name)));
  const condition = h("select", { "aria-label": "Condition" }, Object.entries(CONDITIONS).map(([value, words]) => h("option", { value }, words)));
  const value = h("input", { "aria-label": "Value", placeholder: "Value", size: 10 });
  const onsubmit = (event) => {
    event.preventDefault();
    add(`${column.value}:${condition.value}:${condition.value === "empty" ? "" : value.value}`);
    value.value = "";
    document.activeElement.blur();
  };
  return h("form.filter", { onsubmit, hidden: !plain.length }, column, condition, value, h("button.plain", "Filter"));
}

function chip(filter, remove) {
  const words = filter.replace(/:(has|eq|min|max|empty):/, (_, condition) => ` ${CONDITIONS[condition]} `);
  return h("button.chip", { onclick: remove, title: "Remove this filter" }, words, h("span", { "aria-hidden": "true" }, "×"));
}
