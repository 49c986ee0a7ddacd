// A row's versions: what each changed, any two compared, and restoring one.

import { get } from "./api.js";
import { badge, button, dialog, fill, h, shown, table, when } from "./dom.js";

export async function showHistory(row, columns, restore) {
  const versions = (await get(`/rows/${row.id}/history`)).reverse();
  if (!versions.length) return dialog("History", h("p.faint", "This row has not been read yet."));
  const menu = (label, at) =>
    h("select", { "aria-label": label, onchange: compare }, versions.map(({ version }, place) => h("option", { value: place, selected: place === at }, `version ${version}`)));
  const [older, newer] = [menu("Compare", Math.min(1, versions.length - 1)), menu("With", 0)];
  const differences = h("div");

  function compare() {
    const [before, after] = [versions[older.value], versions[newer.value]];
    const stateOf = (version, name) => JSON.stringify([version.values[name], version.cells[name]]);
    const side = (version, name) => [whole(version.values[name]), " ", version.cells[name] && badge(version.cells[name])];
    const changed = columns.filter(({ name }) => stateOf(before, name) !== stateOf(after, name));
    const lines = changed.map(({ name }) => [name, side(before, name), side(after, name)]);
    if (before.status !== after.status) lines.unshift([h("em", "the row"), badge(before.status), badge(after.status)]);
    fill(differences, lines.length ? table(["", `Version ${before.version}`, `Version ${after.version}`], lines) : h("p.faint", "They are the same."));
  }

  const entry = (version, at) => {
    const onRestore = () => {
      box.close();
      restore(version.version);
    };
    return h(
      "li",
      h("span.count", version.version),
      h("div", h("p", h("strong", version.action), " ", version.summary), version.note && h("p.note", version.note), h("p.faint.small", `${version.actor} · ${when(version.at)}`)),
      at > 0 && restore && button("Restore", null, onRestore),
    );
  };
  const comparison = versions.length > 1 && [h("div.tools", "Compare", older, "with", newer), differences];
  const box = dialog("History", h("ol.versions", versions.map(entry)), comparison);
  compare();
}

const whole = (value) => (Array.isArray(value) ? value.map((entry) => h("p.small", shown(entry))) : shown(value));
