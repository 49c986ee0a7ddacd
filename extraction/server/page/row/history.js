// A row's versions: what each changed, any two compared, and restoring one.

import { get } from "../base/api.js";
import { badge, button, fill, h, menu, same, shown, table, when } from "../base/dom.js";
import { dialog } from "../base/overlays.js";
import { comparedLines } from "./records.js";

const DECISIONS = ["corrected", "approved", "rejected", "restored"];
const versionsOf = (row) => get(`/rows/${row.id}/history`);

function told({ actor, action, summary, note, at }) {
  return [h("strong", actor), ` ${action} it, ${when(at)}: ${summary}`, note && ` (“${note}”)`];
}

/** Who has changed what since this version of the row; null if nobody has. */
export async function changesSince(row) {
  const later = (await versionsOf(row)).filter(({ version }) => version > row.version);
  const lines = later.map((version) => h("li", told(version)));
  return later.length ? h("ul.theirs", lines) : null;
}

/** Words for the last decision that still stands. They fill in when the history has come. */
export function lastDecision(row) {
  const words = h("span", "Looking it up…");
  versionsOf(row).then((versions) => {
    const standing = [];
    for (const version of versions) {
      if (version.action === "undone") standing.pop();
      else if (DECISIONS.includes(version.action)) standing.push(version);
    }
    fill(words, standing.length ? told(standing.at(-1)) : "Nobody has decided anything on this row.");
  });
  return words;
}

export async function showHistory(row, columns, restore) {
  const content = h("div.history", h("p.faint", "Loading…"));
  const box = dialog("History", content);
  const versions = (await versionsOf(row)).reverse();
  if (!versions.length) return fill(content, h("p.faint", "This row has not been read yet."));

  const entry = ({ version, action, summary, note, actor, at }, place) => {
    const onRestore = () => {
      box.close();
      restore(version);
    };
    const what = h("p", h("strong", action), " ", summary);
    return h(
      "li",
      h("span.count", version),
      h("div", what, note && h("p.note", note), h("p.faint.small", `${actor} · ${when(at)}`)),
      place > 0 && restore && button("Restore", null, onRestore),
    );
  };
  fill(content, h("ol.versions", versions.map(entry)), versions.length > 1 && comparison(versions, columns));
}

function comparison(versions, columns) {
  const options = versions.map(({ version }, place) => [place, `version ${version}`]);
  const result = h("div.history");
  const compare = () => fill(result, differences(versions[older.value], versions[newer.value], columns));
  const [older, newer] = [menu("Compare", options, 1, compare), menu("With", options, 0, compare)];
  compare();
  return [h("div.tools", "Compare", older, "with", newer), result];
}

function differences(before, after, columns) {
  const stateOf = (version, name) => [version.values[name], version.cells[name]];
  const side = (version, name) => [shown(version.values[name]), " ", version.cells[name] && badge(version.cells[name])];
  const changed = columns.filter(({ name }) => !same(stateOf(before, name), stateOf(after, name)));
  const lines = changed.map(({ name }) => [name, side(before, name), side(after, name)]);
  if (before.status !== after.status) lines.unshift([h("em", "the row"), badge(before.status), badge(after.status)]);
  if (!lines.length) return h("p.faint", "They are the same.");
  const byLine = changed.map((column) => {
    const compared = comparedLines(column, before.values[column.name], after.values[column.name]);
    return compared && [h("h2", column.name), compared];
  });
  return [table(["", `Version ${before.version}`, `Version ${after.version}`], lines), byLine];
}
