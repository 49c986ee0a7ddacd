// Trying a view on one document, before anything is kept.

import { post } from "../base/api.js";
import { badge, fill, h, shown, table } from "../base/dom.js";
import { problemList } from "../row/evidence.js";

/** `view()` gives the view as it then stands. */
export function trialOf(view) {
  const result = h("div.stacked", { "aria-live": "polite" });
  const chooser = h("input", { type: "file", "aria-label": "A document to try it on" });
  let file = null;
  let latest = 0;

  async function run() {
    const mine = ++latest;
    fill(result, h("div.card.now", h("strong", `Reading ${file.name}…`), h("progress")));
    try {
      const row = await post("/trials", { view: await view(), name: file.name, content: await base64Of(file) });
      if (mine === latest)
        fill(result, h("p", h("strong", file.name), " ", badge(row.status), " ", again), verdict(row));
    } catch (error) {
      if (mine === latest) fill(result, h("p.complaint", error.message, " ", again));
    }
  }

  const again = h("button.plain", { type: "button", onclick: run }, "Try again");
  chooser.onchange = () => {
    [file] = chooser.files;
    chooser.value = "";
    run();
  };
  return { button: h("label.button", "Try it on a document", chooser), result };
}

function verdict(row) {
  const line = ([name, cell]) => [
    name,
    shown(row.values[name]),
    [badge(cell.status), " ", h("span.faint", cell.problems[0]?.message)],
  ];
  const lines = Object.entries(row.cells).map(line);
  const stack = row.documents > 1 && h("p.faint", `This is the first of its ${row.documents} documents.`);
  return [stack, problemList(row.problems), lines.length > 0 && table(["Column", "Value", ""], lines)];
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
