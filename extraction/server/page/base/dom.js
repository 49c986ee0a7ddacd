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
/** A row's file, without the number that it has where the file holds several documents. */
export const fileOf = (row) => row.file.replace(/#\d+$/, "");
export const when = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", ...advice));

export function button(label, key, onclick, style = "plain") {
  return h(`button.${style}`, { type: "button", onclick, "aria-keyshortcuts": key }, label, key && kbd(key));
}

/** For a button that decides something: the second click of a double click would land on what has taken its place. */
export const once = (act) => (event) => event.detail > 1 || act();

/** A menu of [value, label] pairs. */
export function menu(label, options, chosen, onchange) {
  const entries = options.map(([value, words]) => h("option", { value, selected: value === chosen }, words));
  return h("select", { "aria-label": label, onchange: (event) => onchange?.(event.target.value) }, entries);
}

/** A form that is sent once at a time, and that keeps what was typed and shows why if it is refused. */
export function form(spec, submit, ...children) {
  const complaint = h("p.complaint", { role: "alert" });
  const element = h(spec, children, complaint);
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(complaint);
    try {
      await submit(event.submitter);
    } catch (error) {
      fill(complaint, error.message);
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

export const field = (label, control) => h("label.field", h("span", label), control);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function table(headings, rows) {
  const cell = (tag, value) => (typeof value === "number" ? h(`${tag}.number`, number(value)) : h(tag, value));
  const heading = (text, at) => h(typeof rows[0]?.[at] === "number" ? "th.number" : "th", text);
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((value) => cell("td", value)),
    ),
  );
  return h("div.card", h("table", h("thead", h("tr", headings.map(heading))), h("tbody", body)));
}

export function figure(value, label) {
  return h("div.card.figure", h("strong", typeof value === "number" ? number(value) : value), h("span", label));
}

/** A value on one line. */
export function brief(value) {
  if (value == null) return "";
  if (Array.isArray(value)) {
    return value.some((entry) => entry && typeof entry === "object") ? count(value.length, "line") : value.join("; ");
  }
  if (typeof value === "object")
    return Object.entries(value)
      .map(([name, part]) => `${name}: ${brief(part)}`)
      .join(", ");
  return String(value);
}

export const shown = (value) => (value == null ? h("em.faint", "empty") : h("bdi", brief(value)));

export function debounced(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

/** As `debounced`, but calls that never let up do not put the work off for ever. */
export function throttled(work, milliseconds) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      work();
    }, milliseconds);
  };
}
