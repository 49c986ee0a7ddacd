// Building the page. Strings only ever become text nodes, so nothing in a document can become markup.

/** h("td.number", {title: "..."}, "text", child, [more]) */
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const given = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(given)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const kbd = (key) => h("kbd", { "aria-hidden": "true" }, key);
export const badge = (status) => h(`span.badge.${status}`, status);
export const number = (amount) => amount.toLocaleString("en");
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const baseName = (path) => path.split("/").pop();
export const when = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", ...advice));

export function button(label, key, onclick, style = "plain") {
  return h(`button.${style}`, { type: "button", onclick, "aria-keyshortcuts": key }, label, key && kbd(key));
}

export function table(headings, rows) {
  const cell = (tag, value) => (typeof value === "number" ? h(`${tag}.number`, number(value)) : h(tag, value));
  const heading = (text, at) => h(typeof rows[0]?.[at] === "number" ? "th.number" : "th", text);
  const body = rows.map((row) => h("tr", row.map((value) => cell("td", value))));
  return h("div.card", h("table", h("thead", h("tr", headings.map(heading))), h("tbody", body)));
}

export function figure(value, label) {
  return h("div.card.figure", h("strong", typeof value === "number" ? number(value) : value), h("span", label));
}

/** A value on one line. */
export function brief(value) {
  if (value == null) return "";
  if (Array.isArray(value)) {
    return value.some((entry) => typeof entry === "object") ? count(value.length, "record") : value.join("; ");
  }
  if (typeof value === "object") return Object.entries(value).map(([name, part]) => `${name}: ${brief(part)}`).join(", ");
  return String(value);
}

export const shown = (value) => (value == null ? h("em.faint", "empty") : h("bdi", brief(value)));

let toastTimer;
export function toast(message, { error = false, action = null } = {}) {
  const box = document.getElementById("toast");
  clearTimeout(toastTimer);
  fill(box, h(error ? "div.error" : "div", h("span", message), action));
  toastTimer = setTimeout(() => fill(box), error ? 12000 : 6000);
}

export function dialog(title, ...content) {
  const close = button("Close", "Esc", () => box.close());
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("header", h("h2", title), close), content);
  document.body.append(box);
  box.showModal();
  return box;
}

export function debounced(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}
