// Making a view: a built-in one, or one from plain descriptions.

import { get, post, refusal } from "../base/api.js";
import { field, fill, form, h } from "../base/dom.js";
import { kept } from "../base/kept.js";
import { toast } from "../base/overlays.js";
import { go, state } from "../base/state.js";
import { trialOf } from "./trial.js";
import { particulars, typeMenu, typeOf } from "./types.js";

const EXAMPLE = "who billed us\nthe invoice number\nwhen it is due\nthe total, including tax";

/** A folder of its own, or the documents of every other view would become rows of this one too. */
const folderOf = (name) => `incoming/${name.replace(/[\\/:.\s]+/g, " ").trim()}`;

async function create(view) {
  const { name, done } = await post("/views", { view: { ...view, watch: [folderOf(view.name)] } });
  if (done) go("upload", { view: name });
  else toast(`${name} will be made when the documents now being read are done.`);
}

export async function newViewScreen() {
  const builtIn = await get("/built-in-views");
  const purpose = "A view is a table: each document gives a row, and you choose the columns.";
  return {
    element: h(
      "section.column",
      h("h1", state.views.length ? "A new view" : "What do you want from your documents?"),
      h("p.faint", purpose),
      h("div.choices", builtIn.map(builtInCard)),
      h("h2", "Or describe your own"),
      ownView(),
    ),
  };
}

function builtInCard({ key, name, columns }) {
  const isMade = state.views.some((view) => view.name === name);
  const use = async () => (isMade ? go("grid", { view: name }) : create({ name, extends: key }));
  const names = columns.map((column) => column.name.replaceAll("_", " ")).join(", ");
  const action = h(
    "button.plain",
    { "aria-label": `${isMade ? "Open" : "Use"} ${name}` },
    isMade ? "Open" : "Use this",
  );
  return form("form.card.padded.stacked", use, h("h2", name), h("p.faint.small", names), h("div.actions", action));
}

/** What is typed here is kept in the browser until the view is made. Each column is {name, spec, understood}. */
function ownView() {
  const stored = kept(localStorage, `new-view ${state.me.name}`);
  const draft = stored.get() ?? { name: "", wanted: "", columns: [] };
  const keep = () => stored.set(draft);
  const [columns, next] = [h("div"), h("div.stacked")];

  const bound = (input, target, key) => {
    input.value = target[key];
    input.oninput = () => {
      target[key] = input.value;
      keep();
    };
    return input;
  };

  function view() {
    const names = draft.columns.map((column) => column.name.trim());
    const twice = names.find((name, at) => names.indexOf(name) !== at);
    if (twice) throw refusal(`Two columns are called ${twice}. Rename or remove one.`);
    if (!draft.name.trim()) throw refusal("Give the view a name.");
    return {
      name: draft.name.trim(),
      columns: Object.fromEntries(draft.columns.map(({ spec }, at) => [names[at], spec])),
    };
  }

  /** Ask how each column is understood. The types are then written in, so that what is shown is what is made. */
  async function understood() {
    const asked = [...draft.columns];
    const answer = await post("/drafts", { view: view() });
    asked.forEach((column, at) => {
      column.understood = answer.columns[at];
      column.spec.type ??= typeOf(column.understood);
    });
    keep();
    return view();
  }

  async function propose() {
    const { wanted } = draft;
    const answer = await post("/drafts", { wanted });
    const isNew = ({ name }) => !draft.columns.some((column) => column.name === name);
    const added = answer.columns.filter(isNew);
    draft.columns.push(
      ...added.map((column) => ({ name: column.name, spec: answer.specs[column.name], understood: column })),
    );
    if (draft.wanted === wanted) draft.wanted = wants.value = "";
    keep();
    draw();
  }

  function line(column) {
    const retype = (type) => {
      column.spec = { description: column.spec.description, type: type || undefined };
      keep();
      fill(more);
    };
    const remove = () => {
      draft.columns = draft.columns.filter((other) => other !== column);
      keep();
      draw();
    };
    const more = h("p.faint.small", particulars(column.understood));
    return h(
      "div.definition",
      bound(h("input", { "aria-label": "Column's name", required: true }), column, "name"),
      bound(h("input", { "aria-label": "Description", required: true }), column.spec, "description"),
      h("div", typeMenu(column.spec.type ?? typeOf(column.understood), retype), more),
      h("button.quiet", { type: "button", onclick: remove, "aria-label": "Remove this column" }, "×"),
    );
  }

  function draw() {
    fill(columns, draft.columns.map(line));
    next.hidden = !draft.columns.length;
    proposer.textContent = draft.columns.length ? "Add these columns" : "Show the columns";
  }

  async function finish() {
    await create(await understood());
    stored.clear();
  }

  const name = bound(h("input", { placeholder: "such as Supplier bills", required: true }), draft, "name");
  const wants = bound(h("textarea", { rows: 4, placeholder: EXAMPLE, required: true }), draft, "wanted");
  const proposer = h("button.plain");
  const trial = trialOf(understood);
  const actions = h("div.actions", trial.button, h("button.primary", "Make this view"));
  fill(next, form("form.stacked", finish, columns, actions), trial.result);
  draw();
  const asking = [field("What to take from each document, one thing a line", wants), h("div.actions", proposer)];
  return h("div.card.padded.stacked", field("Its name", name), form("form.stacked", propose, asking), next);
}
