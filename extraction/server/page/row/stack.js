// Where the documents of one file begin and end, shown between the pages.

import { button, h } from "../base/dom.js";
import { ask } from "../base/overlays.js";
import { address } from "../base/state.js";

const pagesOf = ({ first, last }) => (first === last ? `page ${first}` : `pages ${first}–${last}`);

/** Gives what stands above a page of the row, or above the page after its last. Without `actions` nothing can change. */
export function boundariesOf(row, actions) {
  const { parts, doubts } = row.stack;
  const at = parts.findIndex((part) => part.row === row.id);
  const link = (part, words) =>
    part && h("a", { href: address("row", { id: part.row }) }, `${words}: ${pagesOf(part)}`);

  function start() {
    const explanation = "They become one row, and its cells are read again.";
    const join = () => ask("Join this to the document before it?", explanation, "Join them", () => actions.join());
    const which = h("strong", `Document ${at + 1} of ${parts.length} in this file, ${pagesOf(parts[at])}`);
    return h(
      "div.boundary",
      which,
      link(parts[at - 1], "Before it"),
      at > 0 && actions && button("Join them", null, join),
    );
  }

  function between(page) {
    const explanation = `Page ${page} and those after it get a row of their own, and both rows are read again.`;
    const split = () => ask("Split the file here?", explanation, "Split it", () => actions.split(page));
    if (!doubts.includes(page))
      return actions && h("div.boundary", button(`Split before page ${page}`, null, split, "quiet"));
    const answers = actions && [
      button("Yes, split here", null, split),
      button("No, it goes on", null, () => actions.join(page)),
    ];
    return h("div.boundary.notice.warn", h("strong", `Does page ${page} begin another document?`), answers);
  }

  return (page) => {
    if (page === row.pages[0].number) return parts.length > 1 && at >= 0 && start();
    if (page <= row.pages.at(-1).number) return between(page);
    return at >= 0 && parts[at + 1] && h("div.boundary", link(parts[at + 1], "The next document"));
  };
}
