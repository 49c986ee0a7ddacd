// Adding documents, and watching them become rows.

import { call, get, ofView, queryOf } from "../base/api.js";
import { badge, baseName, button, count, debounced, field, fill, h, table } from "../base/dom.js";
import { kept } from "../base/kept.js";
import { toast } from "../base/overlays.js";
import { address, may, state } from "../base/state.js";
import { progressLine } from "./activity.js";

const AT_ONCE = 3;
const MOST_LISTED = 200;
const REDRAW_DELAY = 200; // milliseconds, so that a burst of events costs one request

/** This tab's uploads, newest first. They go on while other screens are open. */
const uploads = [];
const isUnsent = (upload) => ["waiting", "sending"].includes(upload.stage);
let onProgress = () => null;

addEventListener("beforeunload", (event) => uploads.some(isUnsent) && event.preventDefault());

function sendNext() {
  const sending = uploads.filter((upload) => upload.stage === "sending").length;
  const waiting = uploads.filter((upload) => upload.stage === "waiting");
  waiting.slice(0, AT_ONCE - sending).forEach(send);
  onProgress();
}

async function send(upload) {
  const { file, folder, batch } = upload;
  const path = [...folder.split("/"), file.name].map(encodeURIComponent).join("/");
  upload.stage = "sending";
  try {
    upload.kept = await call("PUT", `/files/${path}?${queryOf({ keep_both: true, batch })}`, file);
    upload.stage = "kept";
  } catch (error) {
    Object.assign(upload, { stage: "refused", error });
    toast(`${file.name} was not uploaded. ${error.message}`, { error: true });
  }
  sendNext();
}

export async function uploadScreen() {
  const { view } = state;
  const folder = state.me.scopes[0] ?? view.watch[0] ?? "incoming";
  const lastBatch = kept(sessionStorage, `batch ${view.name}`);
  const batch = h("input", { value: lastBatch.get(), placeholder: "such as 2026-03", maxlength: 200, list: "batches" });
  batch.oninput = () => lastBatch.set(batch.value);
  const batches = h("datalist", { id: "batches" }, (view.batches ?? []).map((label) => h("option", { value: label })));
  const add = (files) => {
    uploads.unshift(...[...files].map((file) => ({ file, folder, view: view.name, batch: batch.value.trim(), stage: "waiting" })));
    sendNext();
  };
  const { zone, chooser } = dropZone(folder, add);
  const progress = may("read") ? progressLine() : null;
  const list = h("div.stacked");
  let latest = 0;
  let known = { pending: { rows: [], total: 0 }, byFile: new Map() };

  function draw() {
    const mine = uploads.filter((upload) => upload.view === view.name);
    const paths = new Set(mine.map((upload) => upload.kept?.path));
    const earlier = known.pending.rows.filter((row) => !paths.has(row.file));
    const lines = [...mine.map((upload) => uploadLine(upload, known.byFile.get(upload.kept?.path))), ...earlier.map(rowLine)];
    const more = known.pending.total - known.pending.rows.length;
    fill(list, lines.length > 0 && table(["File", "State"], lines), more > 0 && h("p.faint", `${count(more, "more file")} waiting.`));
  }

  /** The rows that wait, whoever sent them, and those of this tab's uploads that have not been seen to end. */
  async function refresh() {
    const mine = ++latest;
    if (!may("read")) return draw();
    const pending = await get(ofView(view, "rows"), { status: "pending", limit: MOST_LISTED });
    const byFile = new Map([...known.byFile, ...pending.rows.map((row) => [row.file, row])]);
    const waiting = new Set(pending.rows.map((row) => row.file));
    const isOpen = (path) => path && !waiting.has(path) && (byFile.get(path)?.status ?? "pending") === "pending";
    const open = uploads.filter((upload) => upload.view === view.name && isOpen(upload.kept?.path));
    for (const { kept } of open.slice(0, MOST_LISTED)) {
      if (mine !== latest) return;
      if (kept.rows[view.name]) byFile.set(kept.path, await get(`/rows/${kept.rows[view.name]}`));
      known.byFile = byFile;
    }
    if (mine !== latest) return;
    known = { pending, byFile };
    draw();
  }

  const redraw = debounced(() => list.isConnected && refresh(), REDRAW_DELAY);
  onProgress = () => {
    draw();
    redraw();
  };
  await refresh();
  const tools = h("div.tools", field("Batch, to find these rows by (optional)", batch), batches);
  return {
    element: h("section.column", tools, zone, progress?.element, list),
    keys: { Enter: { does: "Choose documents", act: () => chooser.click() } },
    onEvent: redraw,
    onLeave: progress?.stop,
  };
}

function uploadLine(upload, row) {
  const { file, stage, kept, error } = upload;
  if (row) return rowLine(row);
  if (isUnsent(upload)) return [file.name, h("span.faint", "Sending…")];
  if (stage === "refused") {
    const again = () => {
      upload.stage = "waiting";
      sendNext();
    };
    return [file.name, [h("span.complaint", error.message), " ", button("Try again", null, again)]];
  }
  const fate = kept.views.length ? `Waiting for ${kept.views.join(", ")}` : "Kept, but no view watches its folder";
  return [baseName(kept.path), h("span.faint", kept.new ? fate : "Already here")];
}

function rowLine(row) {
  const link = h("a", { href: address("row", { id: row.id }), title: row.file }, baseName(row.file));
  const reason = ["failed", "duplicate"].includes(row.status) && row.problems[0]?.message;
  return [link, [badge(row.status), " ", h("span.faint", reason)]];
}

function dropZone(folder, add) {
  const chooser = h("input", { type: "file", multiple: true, "aria-label": "Choose documents" });
  chooser.onchange = () => {
    add(chooser.files);
    chooser.value = "";
  };
  const zone = h(
    "label.drop",
    { ondragover: () => zone.classList.add("over"), ondragleave: () => zone.classList.remove("over") },
    h("h2", "Drop documents here, or choose them"),
    h("p.faint", `PDFs, scans, photos, e-invoices, Office files, email and text. They are kept in ${folder}/.`),
    chooser,
  );
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    add(event.dataTransfer.files);
  };
  return { zone, chooser };
}
