// Calls to the JSON API, and the feed of events.
// The session is kept in localStorage, not in a cookie: a cookie would go to every other port of this machine too.

const RECONNECT = 2000; // milliseconds
const SESSION = "metaviews-session";
export const session = {
  get: () => localStorage.getItem(SESSION),
  set: (token) => localStorage.setItem(SESSION, token),
  clear: () => localStorage.removeItem(SESSION),
};

/** An error whose message is for the person. */
export const refusal = (message, status) => Object.assign(new Error(message), { status, expected: true });

export async function call(method, path, body) {
  const headers = session.get() ? { authorization: `Bearer ${session.get()}` } : {};
  if (body && !(body instanceof Blob)) {
    headers["content-type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`/api${path}`, { method, headers, body }).catch(() => {
    throw refusal("The server cannot be reached. Check that it is running, then try again.");
  });
  if (response.status === 204) return null;
  const isJson = response.headers.get("content-type")?.includes("json");
  const answer = await (isJson ? response.json() : response.blob());
  if (!isJson) answer.remarks = JSON.parse(response.headers.get("x-remarks") ?? "[]");
  if (response.ok) return answer;
  throw refusal(answer.detail ?? `The server answered ${response.status}. Try again.`, response.status);
}

export function queryOf(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
}

export const get = (path, parameters) => call("GET", parameters ? `${path}?${queryOf(parameters)}` : path);
export const post = (path, body = {}) => call("POST", path, body);
export const ofView = (view, rest) => `/views/${encodeURIComponent(view.name)}/${rest}`;

/** Hand the browser something to save. A plain link could not carry the session. */
export function saveAs(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Follow the feed for as long as the page is open, resuming after the last event seen. */
export function follow(cursor, onEvent, onConnection) {
  const address = `${location.origin.replace("http", "ws")}/api/events/live?after=${cursor}`;
  const socket = new WebSocket(address, ["metaviews", `key.${session.get()}`]);
  socket.onopen = () => onConnection(true);
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    cursor = event.cursor;
    onEvent(event);
  };
  socket.onclose = () => {
    onConnection(false);
    if (session.get()) setTimeout(() => follow(cursor, onEvent, onConnection), RECONNECT);
  };
}
