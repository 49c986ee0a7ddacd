// The queue and the grid: one table, with different first choices.

import { get, ofView } from "../base/api.js";
import { button, count, throttled, empty, fill, h, number } from "../base/dom.js";
import { toast } from "../base/overlays.js";
import { address, go, may, state } from "../base/state.js";
import { PAGE, choicesFrom, firstChoices, keepChoices } from "./choices.js";
import { offerDownload } from "./download.js";
import { isNumber, tableOf } from "./table.js";
import { chips, toolsOf } from "./tools.js";
import { beginTrail, placeAmong } from "./trail.js";

const RELOAD_DELAY = 500; // milliseconds, so that a burst of events costs one request

export const queueScreen = (parameters) => listScreen("queue", parameters);
export const gridScreen = (parameters) => listScreen("grid", parameters);

async function listScreen(name, parameters) {
  const [body, pager, filters] = [h("div.sheet"), h("div.pager"), h("div.chips")];
  const fetchPage = (query) => get(ofView(state.view, "rows"), { ...query, limit: PAGE });
  let query = choicesFrom(name, parameters);
  let page = await fetchPage(query).catch((error) => {
    if (error.status !== 400) throw error;
    toast(error.message, { error: true }); // a remembered filter names a column that has gone
    query = firstChoices(name);
    return fetchPage(query);
  });
  let at = placeAmong(name, page.rows);
  let [requests, drawn] = [0, 0];

  async function load() {
    const [asked, mine] = [query, ++requests];
    const loaded = await fetchPage(asked);
    if (asked !== query || mine < drawn || !body.isConnected) return;
    drawn = mine;
    const pointed = loaded.rows.findIndex((row) => row.id === page.rows[at]?.id);
    page = loaded;
    if (pointed >= 0) at = pointed;
    draw();
  }

  async function change(changes) {
    const before = query;
    query = { ...query, offset: 0, ...changes };
    [at, page] = [0, { ...page, rows: [] }];
    await load().catch((error) => {
      toast(error.message, { error: true });
      query = before;
      return load();
    });
  }

  function draw() {
    if (!page.rows.length && query.offset) return change({});
    const focused = body.contains(document.activeElement) ? document.activeElement.dataset.column : null;
    fill(body, page.rows.length ? tableOf(name, page.rows, query, sortBy, open) : nothing(name, query));
    fill(
      filters,
      chips(query.where, (where) => change({ where })),
    );
    const range = page.total > PAGE && `${number(query.offset + 1)}–${number(query.offset + page.rows.length)} of `;
    const turners = range && [button("Previous", "[", () => turn(-1)), button("Next", "]", () => turn(1))];
    fill(pager, h("span.faint", range, count(page.total, "row")), turners, button("Download", "d", download));
    [...body.querySelectorAll("th button")].find((heading) => heading.dataset.column === focused)?.focus();
    point(0, false);
    if (!body.closest("[inert]")) keepChoices(name, query); // the address is another screen's once this one is left
  }

  function point(step, scroll = true) {
    at = Math.max(0, Math.min(at + step, page.rows.length - 1));
    const lines = body.querySelectorAll("tr.line");
    lines.forEach((line, place) => line.classList.toggle("pointed", place === at));
    if (!scroll) return;
    document.activeElement.blur(); // or Enter would press the last button used
    lines[at]?.querySelector("td").scrollIntoView({ block: "nearest" });
  }

  function open(place) {
    const ids = page.rows.map((row) => row.id);
    if (!ids[place]) return;
    beginTrail(name, query, ids);
    go("row", { id: ids[place] });
  }

  function turn(step) {
    const offset = query.offset + step * PAGE;
    if (offset >= 0 && offset < page.total) change({ offset });
  }

  function sortBy(column) {
    const isAgain = query.sort === column?.name;
    change({ sort: column?.name, descending: isAgain ? !query.descending : !!column && isNumber(column) });
  }

  const download = () => offerDownload(query, page.total);
  const tools = toolsOf(name, () => query, change);
  const reload = throttled(() => body.isConnected && load(), RELOAD_DELAY);
  const recount = () => {
    tools.recount();
    if (!page.total && body.isConnected) fill(body, nothing(name, query));
  };
  addEventListener("views", recount);
  return {
    element: h("section.list", h("div.tools", tools.elements, pager), filters, body),
    onShow() {
      draw();
      point(0);
    },
    onLeave: () => removeEventListener("views", recount),
    onEvent: (event) => [state.view.name, undefined, null].includes(event.data.view) && reload(),
    keys: {
      j: { does: "Next row", label: "j ↓", act: () => point(1), moves: true },
      k: { does: "Previous row", label: "k ↑", act: () => point(-1), moves: true },
      ArrowDown: { act: () => point(1), moves: true },
      ArrowUp: { act: () => point(-1), moves: true },
      Enter: { does: "Open the row", act: () => open(at) },
      b: { does: "Sort by a column (Tab, then Enter)", act: () => body.querySelector("th button")?.focus() },
      "]": { does: "Next page", act: () => turn(1) },
      "[": { does: "Previous page", act: () => turn(-1) },
      d: { does: "Download these rows", act: download },
      ...tools.keys,
    },
  };
}

function nothing(name, query) {
  const counts = state.view.rows;
  if (query.file || query.where.length || (name === "grid" && query.status)) {
    return empty("No row matches", "Loosen the filters.");
  }
  if (query.batch) return empty(`Nothing to review in ${query.batch}`, "Other batches may have rows that wait.");
  if (!Object.keys(counts).length) {
    return empty("No rows yet", may("write") && h("a", { href: address("upload") }, "Upload some documents"));
  }
  const others = ["pending", "failed"].filter((status) => counts[status]);
  const link = (status) => [" ", h("a", { href: address("grid", { status }) }, `${number(counts[status])} ${status}.`)];
  return empty("Nothing to review", "Rows that need a person appear here as they are found.", others.map(link));
}
