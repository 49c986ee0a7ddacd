// A document's pages, with evidence marked on them and words that can be picked.

import { get } from "./api.js";
import { button, count, empty, fill, h } from "./dom.js";

const MARGIN = 2; // points around a mark

/** `onPick({page, first, last})` is given the places, within the page, of the words clicked or dragged over. */
export function viewerOf(row, onPick) {
  const pictures = [];
  const sheets = row.pages.map((size, at) => sheetOf(row, size, at + 1, onPick, pictures));
  const stack = h("div.stack", sheets.map((sheet) => sheet.element));
  const scroller = h("div.scroller", { tabindex: 0, role: "region", "aria-label": "The document" }, stack);
  const nearView = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && sheets[entry.target.dataset.page - 1].load()),
    { root: scroller, rootMargin: "100% 0px" },
  );
  sheets.forEach((sheet) => nearView.observe(sheet.element));
  let size = 100;

  function zoom(step) {
    size = Math.max(50, Math.min(size + step * 25, 300));
    stack.style.width = `${size}%`;
    reveal();
  }

  function reveal() {
    const mark = stack.querySelector(".mark.chosen");
    if (!mark) return;
    const [place, frame] = [mark.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const hidden = place.top < frame.top + 40 || place.bottom > frame.bottom - 80 || place.right > frame.right || place.left < frame.left;
    if (hidden) mark.scrollIntoView({ block: "center", inline: "center" });
  }

  const controls = h("div.zoom", h("span.faint", count(sheets.length, "page")), button("−", null, () => zoom(-1), "quiet"), button("+", null, () => zoom(1), "quiet"));
  return {
    element: h("div.viewer", sheets.length ? [scroller, controls] : empty("No page to show", "This file has not been read.")),
    reveal,
    /** Each mark is {page, box, style, label}. */
    mark: (marks) => sheets.forEach((sheet, at) => sheet.mark(marks.filter((mark) => mark.page === at + 1 && mark.box))),
    keys: {
      PageDown: ["Scroll the document", () => scroller.scrollBy(0, scroller.clientHeight * 0.8), "PgDn PgUp"],
      PageUp: [null, () => scroller.scrollBy(0, -scroller.clientHeight * 0.8)],
      "+": ["Zoom in and out", () => zoom(1), "+ −"],
      "=": [null, () => zoom(1)],
      "-": [null, () => zoom(-1)],
    },
    close() {
      nearView.disconnect();
      pictures.forEach((picture) => URL.revokeObjectURL(picture));
    },
  };
}

function sheetOf(row, size, page, onPick, pictures) {
  const [paper, marks, words] = [h("div.layer"), h("div.layer"), h("div.layer.words")];
  const element = h("div.paper", { "data-page": page }, paper, marks, words);
  element.style.aspectRatio = `${size.width} / ${size.height}`;
  let loading;

  function placed(child, [left, top, right, bottom], margin) {
    const [across, down] = [(points) => `${(100 * points) / size.width}%`, (points) => `${(100 * points) / size.height}%`];
    const [width, height] = [across(right - left + 2 * margin), down(bottom - top + 2 * margin)];
    Object.assign(child.style, { left: across(left - margin), top: down(top - margin), width, height });
    return child;
  }

  async function load() {
    const path = `/rows/${row.id}/pages/${page}`;
    const [picture, found] = await Promise.all([get(`${path}/image`), onPick ? get(`${path}/words`) : []]);
    pictures.push(URL.createObjectURL(picture));
    fill(paper, h("img", { src: pictures.at(-1), alt: `Page ${page}`, draggable: "false" }));
    fill(words, found.map((word, at) => placed(h("span.word", { "data-at": at, title: word.text }), word.box, 1)));
    if (onPick) pickable(words, found, (first, last) => onPick({ page, first, last }));
  }

  return {
    element,
    load: () => (loading ??= load().catch((error) => fill(paper, empty("This page cannot be drawn", error.message)))),
    mark: (given) => fill(marks, given.map(({ box, style, label }) => placed(h(`div.mark.${style}`, label && h("span", label)), box, MARGIN))),
  };
}

function pickable(layer, found, onPick) {
  let start = null;
  let end = null;
  const paint = () => {
    const [first, last] = [Math.min(start ?? 0, end ?? 0), Math.max(start ?? 0, end ?? 0)];
    const [left, right] = [Math.min(found[first].box[0], found[last].box[0]), Math.max(found[first].box[2], found[last].box[2])];
    // Over several lines, only the words between the two ends: another block may stand beside them.
    const within = (at) => at >= first && at <= last && found[at].box[2] > left && found[at].box[0] < right;
    [...layer.children].forEach((word, at) => word.classList.toggle("picked", start !== null && within(at)));
  };
  layer.onmousedown = (event) => {
    if (event.button || !event.target.dataset.at) return;
    event.preventDefault(); // the field being edited keeps the focus
    start = end = Number(event.target.dataset.at);
    paint();
    addEventListener("mouseup", release, { once: true });
  };
  layer.onmouseover = (event) => {
    if (start === null || !event.target.dataset.at) return;
    end = Number(event.target.dataset.at);
    paint();
  };
  function release() {
    onPick(Math.min(start, end), Math.max(start, end));
    start = end = null;
    paint();
  }
}
