// The workspace's keys: making one for a colleague or an agent, and revoking it.

import { call, get, post } from "../base/api.js";
import { button, field, fill, form, h, menu, table, when } from "../base/dom.js";
import { kept } from "../base/kept.js";
import { ask } from "../base/overlays.js";
import { may, state } from "../base/state.js";

const ROLES = {
  reviewer: "reviewer: uploads, corrects and approves",
  viewer: "viewer: reads and downloads",
  admin: "admin: also manages views and keys",
  owner: "owner: also manages owners' keys",
  executor: "executor: an agent that sends documents",
  validator: "validator: an agent that checks rows",
};

export async function accessScreen() {
  // The server cannot show a key again, so this tab keeps it until its maker is done with it.
  const fresh = kept(sessionStorage, `new-keys ${state.me.name}`);
  const [handOver, list] = [h("div.stacked"), h("div")];
  const name = h("input", { required: true, maxlength: 64 });
  const offered = Object.entries(ROLES).filter(([role]) => role !== "owner" || may("own"));
  const role = menu("Role", offered);

  async function create() {
    const made = await post("/keys", { name: name.value.trim(), role: role.value });
    fresh.set([...(fresh.get() ?? []), made]);
    name.value = "";
    drawFresh();
    await drawList();
  }

  function drawFresh() {
    const card = (made) => {
      const done = () => {
        fresh.set(fresh.get().filter((other) => other.name !== made.name));
        drawFresh();
      };
      const key = h("input", {
        readonly: true,
        value: made.key,
        "aria-label": "The new key",
        onfocus: () => key.select(),
      });
      const advice = `Give ${made.name} this key and the address ${location.origin}. The key cannot be shown again.`;
      return h(
        "div.card.padded.stacked",
        h("p", advice),
        key,
        h("div.actions", button("I have passed it on", null, done)),
      );
    };
    fill(handOver, (fresh.get() ?? []).map(card));
  }

  function revoke(key) {
    const own = key.name === state.me.name ? "It is your own: you will be signed out. " : "";
    const explanation = `${own}It stops working at once, in every browser. This cannot be undone.`;
    const act = () => call("DELETE", `/keys/${encodeURIComponent(key.name)}`).then(drawList);
    ask(`Revoke the key of ${key.name}?`, explanation, "Revoke it", act);
  }

  async function drawList() {
    const revocable = (key) => key.role !== "owner" || may("own");
    const line = (key) => [
      key.name,
      [key.role, key.scopes.length > 0 && ` in ${key.scopes.join(", ")}`],
      h("span.faint", `${when(key.created)} by ${key.created_by}`),
      key.revoked ? h("span.faint", "revoked") : revocable(key) && button("Revoke", null, () => revoke(key), "danger"),
    ];
    const keys = await get("/keys");
    fill(list, keys.length > 0 && table(["Name", "Role", "Made", ""], keys.map(line)));
  }

  drawFresh();
  await drawList();
  const maker = form(
    "form.tools",
    create,
    field("Whose it is", name),
    field("Role", role),
    h("button.primary", "Make a key"),
  );
  const purpose = h(
    "p.faint",
    "Each person and each agent signs in with a key of their own. What they do is recorded under its name.",
  );
  return { element: h("section.column", h("h1", "Keys"), purpose, maker, handOver, list) };
}
