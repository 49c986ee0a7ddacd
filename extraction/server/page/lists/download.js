// Downloading a list's rows, as filtered and sorted.

import { get, ofView, saveAs } from "../base/api.js";
import { count, field, fill, form, h, menu } from "../base/dom.js";
import { dialog } from "../base/overlays.js";
import { state } from "../base/state.js";

const FORMATS = {
  Excel: { format: "xlsx" },
  CSV: { format: "csv" },
  "CSV with decimal commas": { format: "csv", decimal_comma: true },
};

export function offerDownload({ offset, by_layout, ...query }, total) {
  const { view } = state;
  const trusted = h("input", { type: "checkbox" });
  const layouts = view.layouts.map((name) => [name, `${name} (verified and approved rows only)`]);
  const layout = menu("Layout", [["", "Every column"], ...layouts]);
  const outcome = h("div.stacked", { role: "status" });
  const download = async (pressed) => {
    const choices = { ...query, ...FORMATS[pressed.value], verified_only: trusted.checked, layout: layout.value };
    const file = await get(ofView(view, "export"), choices);
    saveAs(file, `${layout.value || view.name}.${choices.format}`);
    if (!file.remarks.length) return box.close();
    const lines = file.remarks.map((remark) => h("p.notice.warn", remark));
    fill(outcome, h("strong", "The file is saved."), lines);
  };
  const buttons = Object.keys(FORMATS).map((name, at) =>
    h(at ? "button.plain" : "button.primary", { value: name }, name),
  );
  const content = [
    h("p", `${count(total, "row")}, filtered and sorted as on the screen.`),
    h("label", trusted, " Only the rows that are verified or approved"),
    layouts.length > 0 && field("Layout", layout),
    h("div.actions", buttons),
    outcome,
  ];
  const box = dialog("Download", form("form.stacked", download, content));
  buttons[0].focus();
}
