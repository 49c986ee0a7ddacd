// Adding documents, and watching them become rows.

import { call, get, ofView, queryOf } from "../base/api.js";
import { badge, baseName, button, count, fileOf, throttled, field, fill, h, table } from "../base/dom.js";
import { kept } from "../base/kept.js";
import { toast } from "../base/overlays.js";
import { address, may, state } from "../base/state.js";
import { progressLine } from "./activity.js";

const AT_ONCE = 3;
const MOST_LISTED = 200;
const REDRAW_DELAY = 500; // milliseconds, so that a burst of events costs one request

/** This tab's uploads, newest first. They go on while other screens are open, and get their `rows` once read. */
let uploads = [];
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
  const batches = h(
    "datalist",
    { id: "batches" },
    (view.batches ?? []).map((label) => h("option", { value: label })),
  );
  const add = (files) => {
    uploads.unshift(
      ...[...files].map((file) => ({ file, folder, view: view.name, batch: batch.value.trim(), stage: "waiting" })),
    );
    sendNext();
  };
  const { zone, chooser } = dropZone(folder, add);
  const progress = may("read") ? progressLine() : null;
  const list = h("div.stacked");
  const changed = new Set();
  let pending = { rows: [], total: 0 };
  let refreshing = Promise.resolve();
  uploads = uploads.filter((upload) => !upload.rows);
  const ours = () => uploads.filter((upload) => upload.view === view.name);

  function draw() {
    const paths = new Set(ours().map((upload) => upload.kept?.path));
    const others = pending.rows.filter((row) => !paths.has(fileOf(row)));
    const lines = [...ours().flatMap(uploadLines), ...others.map(rowLine)];
    const unlisted = pending.total - pending.rows.length;
    const more = unlisted > 0 && h("p.faint", `${count(pending.total, "file")} waiting in all.`);
    fill(list, lines.length > 0 && table(["File", "State"], lines), more);
  }

  /** The rows that wait, whoever sent them, and the rows of those uploads that may have stopped waiting. */
  async function refresh() {
    if (!may("read")) return draw();
    const rowsOf = (query) => get(ofView(view, "rows"), query);
    pending = await rowsOf({ status: "pending", limit: MOST_LISTED });
    const waiting = new Set(pending.rows.map(fileOf));
    const allAreListed = pending.total === pending.rows.length;
    for (const upload of ours().filter(({ kept }) => kept && !waiting.has(kept.path))) {
      const { path } = upload.kept;
      if (!changed.delete(path) && (upload.rows || !allAreListed)) continue;
      const rows = (await rowsOf({ file: path })).rows.filter((row) => fileOf(row) === path);
      if (rows.every((row) => row.status !== "pending")) upload.rows = rows;
    }
    draw();
  }

  const redraw = throttled(() => list.isConnected && (refreshing = refreshing.then(refresh, refresh)), REDRAW_DELAY);
  onProgress = () => {
    draw();
    redraw();
  };
  await refresh();
  const tools = h("div.tools", field("Batch, to find these rows by (optional)", batch), batches);
  return {
    element: h("section.column", tools, zone, progress?.element, list),
    keys: { Enter: { does: "Choose documents", act: () => chooser.click() } },
    onShow: redraw,
    onEvent({ data }) {
      if (data.file) changed.add(fileOf(data));
      redraw();
    },
    onLeave: progress?.stop,
  };
}

const uploadLines = (upload) => (upload.rows?.length ? upload.rows.map(rowLine) : [uploadLine(upload)]);

function uploadLine(upload) {
  const { file, stage, kept, error } = upload;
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
