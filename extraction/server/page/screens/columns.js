// A view's columns, and adding one.

import { get, ofView, post, saveAs } from "../base/api.js";
import { button, count, field, fill, form, h, table } from "../base/dom.js";
import { kept } from "../base/kept.js";
import { toast } from "../base/overlays.js";
import { state } from "../base/state.js";
import { particulars, typeInWords, typeMenu } from "./types.js";

export async function columnsScreen() {
  const { view } = state;
  const { from_file: fromFile } = await get(ofView(view, "definition"));
  const list = h("div");

  function draw() {
    const line = (column) => [
      column.name,
      column.description,
      [typeInWords(column), " ", h("span.faint", particulars(column))],
    ];
    fill(list, table(["Column", "What it holds", "Type"], state.view.columns.map(line)));
  }

  const download = async () => {
    const latest = await get(ofView(view, "definition"));
    saveAs(new Blob([latest.source]), `${view.name}.yaml`);
  };
  const caution =
    "This view was last run from the command line. Running it there again would drop a column that is added here: " +
    "download the view afterwards, and run that file.";
  draw();
  addEventListener("views", draw);
  return {
    element: h(
      "section.column",
      h(
        "div.tools",
        h("h1", `The columns of ${view.name}`),
        h("div.pager", button("Download the view", null, download)),
      ),
      list,
      view.rules.length > 0 && h("p.faint", `Rules: ${view.rules.join("; ")}`),
      h("h2", "Add a column"),
      fromFile && h("p.faint", caution),
      columnForm(view),
    ),
    onLeave: () => removeEventListener("views", draw),
  };
}

function columnForm(view) {
  const stored = kept(sessionStorage, `new-column ${view.name}`);
  const name = h("input", { required: true, value: stored.get()?.name, placeholder: "order_number" });
  const description = h("input", {
    required: true,
    value: stored.get()?.description,
    placeholder: "Our purchase order's number",
  });
  const type = typeMenu(stored.get()?.type);
  const column = () => ({ name: name.value.trim(), description: description.value.trim(), type: type.value || null });

  async function add() {
    const added = column();
    const { files } = await post(ofView(view, "columns"), added);
    toast(`Adding ${added.name}. ${files ? `It will be read in ${count(files, "document")}; corrections stay.` : ""}`);
    if (name.value.trim() !== added.name) return; // the next one is being typed
    name.value = description.value = type.value = "";
    stored.clear();
  }

  const fields = [field("Name", name), field("What it holds", description), field("Type", type)];
  const element = form("form.definition", add, fields, h("button.primary", "Add"));
  element.oninput = () => stored.set(column());
  return element;
}
