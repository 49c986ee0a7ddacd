// One page: its picture, the marks on it, and words that can be picked.

import { get } from "../base/api.js";
import { button, empty, fill, h } from "../base/dom.js";

// All in points.
const TAG_LETTER = 0.01; // of the page's width, roughly
const AROUND_MARK = 2;
const AROUND_WORD = 1;
const AROUND_CROP = { across: 60, down: 6 }; // enough to show the caption beside a value
const CROP_SCALE = 2.5; // pixels a point: about twice life size

export class Paper {
  state = "loading";
  #path;
  #size;
  #onPick;
  #loading = null;
  #picture = null;
  #layers = { picture: h("div.layer"), marks: h("div.layer.marks"), words: h("div.layer.words") };

  constructor(row, { number, ...size }, onPick) {
    this.#path = `/rows/${row.id}/pages/${number}`;
    this.#size = size;
    this.number = number;
    this.#onPick = onPick;
    this.element = h("div.paper", { "data-page": number }, Object.values(this.#layers));
    this.element.style.aspectRatio = `${size.width} / ${size.height}`;
  }

  load() {
    this.#loading ??= this.#draw().catch((error) => {
      this.state = "failed";
      this.#loading = null;
      const retry = button("Try again", null, () => this.load());
      fill(this.#layers.picture, empty("This page cannot be drawn", error.message, h("br"), retry));
    });
    return this.#loading;
  }

  async #draw() {
    this.state = "loading";
    fill(this.#layers.picture, empty("Drawing the page…"));
    const [jpeg, words] = await Promise.all([
      get(`${this.#path}/image`),
      this.#onPick ? get(`${this.#path}/words`) : [],
    ]);
    this.#picture = h("img", { src: URL.createObjectURL(jpeg), alt: `Page ${this.number}`, draggable: "false" });
    await this.#picture.decode();
    this.state = "drawn";
    fill(this.#layers.picture, this.#picture);
    const target = ({ text, box }, at) =>
      this.#placed(h("span.word", { "data-at": at, title: text }), box, AROUND_WORD);
    fill(this.#layers.words, words.map(target));
    pickable(this.#layers.words, words, (first, last) => this.#onPick({ page: this.number, first, last }));
  }

  mark(marks) {
    const tag = (label, box) => h(this.#fitsBeside(label, box) ? "span" : "span.above", label);
    const drawn = ({ box, style, label }) =>
      this.#placed(h(`div.mark.${style}`, label && tag(label, box)), box, AROUND_MARK);
    fill(this.#layers.marks, marks.map(drawn));
  }

  /** Scroll to a box. */
  show(box) {
    const spot = this.#placed(h("div.mark"), box, 0);
    this.#layers.marks.append(spot);
    spot.scrollIntoView({ block: "center" });
    spot.remove();
  }

  /** A box and its surroundings, enlarged. It has its size at once, and is painted when the picture has come. */
  crop([left, top, right, bottom]) {
    const [x, y] = [Math.max(0, left - AROUND_CROP.across), Math.max(0, top - AROUND_CROP.down)];
    const [width, height] = [right + AROUND_CROP.down - x, bottom + AROUND_CROP.down - y];
    const size = { width: Math.round(width * CROP_SCALE), height: Math.round(height * CROP_SCALE) };
    const canvas = h("canvas.crop", { ...size, role: "img", "aria-label": "The print, enlarged" });
    this.load().then(() => {
      if (this.state !== "drawn") return;
      const source = [x, y, width, height].map((points) => (points * this.#picture.naturalWidth) / this.#size.width);
      canvas.getContext("2d").drawImage(this.#picture, ...source, 0, 0, size.width, size.height);
    });
    return canvas;
  }

  close() {
    if (this.#picture) URL.revokeObjectURL(this.#picture.src);
  }

  #fitsBeside(label, [, , right]) {
    return right / this.#size.width + label.length * TAG_LETTER <= 1;
  }

  #placed(child, [left, top, right, bottom], margin) {
    const across = (points) => `${(100 * points) / this.#size.width}%`;
    const down = (points) => `${(100 * points) / this.#size.height}%`;
    const [width, height] = [across(right - left + 2 * margin), down(bottom - top + 2 * margin)];
    Object.assign(child.style, { left: across(left - margin), top: down(top - margin), width, height });
    return child;
  }
}

function pickable(layer, found, onPick) {
  let start = null;
  let end = null;
  const paint = () => {
    const [first, last] = [Math.min(start ?? 0, end ?? 0), Math.max(start ?? 0, end ?? 0)];
    const [left, right] = [
      Math.min(found[first].box[0], found[last].box[0]),
      Math.max(found[first].box[2], found[last].box[2]),
    ];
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
