// Adding documents, and watching them become rows.

import { call, queryOf } from "./api.js";
import { badge, fill, h } from "./dom.js";
import { address, state } from "./state.js";

const AT_ONCE = 3;

export async function uploadScreen() {
  const view = state.view;
  const folder = state.me.scopes[0] ?? view.watch[0] ?? "incoming";
  const body = h("tbody");
  const sent = h("div.card", { hidden: true }, h("table", h("thead", h("tr", h("th", "File"), h("th", "State"))), body));
  const [lines, latest] = [new Map(), new Map()];

  function showRow(path) {
    const [line, data] = [lines.get(path), latest.get(path)];
    if (!line || !data) return;
    fill(line.children[0], h("a", { href: address("row", { id: data.row }) }, path));
    fill(line.children[1], badge(data.status));
  }

  async function send([file, line]) {
    const path = [...folder.split("/"), file.name].map(encodeURIComponent).join("/");
    try {
      const kept = await call("PUT", `/files/${path}?${queryOf({ keep_both: true })}`, file);
      const fate = kept.views.length ? `Waiting for ${kept.views.join(", ")}` : `Kept, but no view watches ${folder}/`;
      lines.set(kept.path, fill(line, h("td", kept.path), h("td.faint", kept.new ? fate : "Already here")));
      showRow(kept.path);
    } catch (error) {
      fill(line.children[1], h("span.complaint", error.message));
    }
  }

  function add(files) {
    const waiting = [...files].map((file) => [file, h("tr", h("td", file.name), h("td.faint", "Sending…"))]);
    body.prepend(...waiting.map(([, line]) => line));
    sent.hidden = !body.children.length;
    const work = async () => {
      while (waiting.length) await send(waiting.shift());
    };
    Array.from({ length: AT_ONCE }, work);
  }

  const chooser = h("input", { type: "file", multiple: true, "aria-label": "Choose documents" });
  chooser.onchange = () => {
    add(chooser.files);
    chooser.value = "";
  };
  const zone = h(
    "label.drop",
    { ondragover: () => zone.classList.add("over"), ondragleave: () => zone.classList.remove("over") },
    h("h2", "Drop documents here, or choose them"),
    h("p.faint", `PDFs, scans, photos, Word files, HTML, email and text. They are kept in ${folder}/.`),
    chooser,
  );
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    add(event.dataTransfer.files);
  };
  return {
    element: h("section.column", zone, sent),
    keys: { Enter: ["Choose documents", () => chooser.click()] },
    onEvent({ type, data }) {
      if (type !== "row.changed" || data.view !== view.name) return;
      latest.set(data.file, data);
      showRow(data.file);
    },
  };
}
