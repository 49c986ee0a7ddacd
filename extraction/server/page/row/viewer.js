// A document's pages, with evidence marked on them.

import { button, count, empty, h } from "../base/dom.js";
import { Paper } from "./paper.js";

const ZOOM = { least: 50, most: 300, step: 25 }; // percent of the width
const CLEAR = { top: 40, bottom: 80 }; // pixels of the frame in which a mark counts as hidden; the controls lie below
const SCROLL = 0.8; // of the frame, so that the eye keeps its place

/**
 * `onPick({page, first, last})` is given the places, within the page, of the words clicked or dragged over.
 * `before(page)` gives what to show above a page; the page after the last stands for the end.
 */
export function viewerOf(row, { onPick, before = () => null } = {}) {
  const papers = row.pages.map((page) => new Paper(row, page, onPick));
  const numbered = (page) => papers.find((paper) => paper.number === Number(page));
  const sheets = papers.map((paper) => [before(paper.number), paper.element]);
  const stack = h("div.stack", sheets, papers.length > 0 && before(papers.at(-1).number + 1));
  const scroller = h("div.scroller", { tabindex: 0, role: "region", "aria-label": "The document" }, stack);
  const nearView = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && numbered(entry.target.dataset.page).load()),
    { root: scroller, rootMargin: "100% 0px" },
  );
  papers.forEach((paper) => nearView.observe(paper.element));
  let size = 100;

  function zoom(direction) {
    size = Math.max(ZOOM.least, Math.min(size + direction * ZOOM.step, ZOOM.most));
    stack.style.width = `${size}%`;
    reveal();
  }

  function reveal() {
    const mark = stack.querySelector(".mark.chosen");
    if (!mark) return;
    const [place, frame] = [mark.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const aboveOrBelow = place.top < frame.top + CLEAR.top || place.bottom > frame.bottom - CLEAR.bottom;
    const aside = place.right > frame.right || place.left < frame.left;
    if (aboveOrBelow || aside) mark.scrollIntoView({ block: "center", inline: "center" });
  }

  /** "loading" or "failed" if any page in sight is; else "drawn". */
  function state() {
    const frame = scroller.getBoundingClientRect();
    const inSight = papers.filter((paper) => {
      const place = paper.element.getBoundingClientRect();
      return place.bottom > frame.top && place.top < frame.bottom;
    });
    return ["loading", "failed"].find((state) => inSight.some((paper) => paper.state === state)) ?? "drawn";
  }

  const scroll = (direction) => () => scroller.scrollBy(0, direction * scroller.clientHeight * SCROLL);
  const zoomers = [button("−", null, () => zoom(-1), "quiet"), button("+", null, () => zoom(1), "quiet")];
  const controls = h("div.zoom", h("span.faint", count(papers.length, "page")), zoomers);
  const nothing = empty("No page to show", "This file has not been read.");
  return {
    element: h("div.viewer", papers.length ? [scroller, controls] : nothing),
    reveal,
    state,
    /** Each mark is {page, box, style, label}. */
    mark: (marks) =>
      papers.forEach((paper) => paper.mark(marks.filter(({ page, box }) => page === paper.number && box))),
    show: ({ page, box }) => numbered(page)?.show(box),
    crop: ({ page, box }) => numbered(page)?.crop(box),
    keys: {
      PageDown: { does: "Scroll the document", label: "PgDn PgUp", act: scroll(1), moves: true },
      PageUp: { act: scroll(-1), moves: true },
      "+": { does: "Zoom in and out", label: "+ −", act: () => zoom(1) },
      "=": { act: () => zoom(1) },
      "-": { act: () => zoom(-1) },
    },
    close() {
      nearView.disconnect();
      papers.forEach((paper) => paper.close());
    },
  };
}
