// Requests to the server. A failure is an ApiError whose message can be shown as it is.

const UNREACHABLE = "The server cannot be reached. Check that Abreast is running, then try again.";
// How long to keep trying while the server says that this account has too much going on.
const RETRY_SECONDS = 5;
const UPLOAD_RETRY_SECONDS = 600;
// How long a deletion waits for earlier requests, one of which may be a long export.
const DELETION_WAIT_MS = 10_000;
const ITEM = /^.*?\/v1\/(chats|documents|folders|grids|reports)\/[^/?]+/;

export class ApiError extends Error {
  constructor(message, status = 0, retryAfter = 1) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

let unauthorized = () => {};
let identity = {};

/** `listener` is called whenever the server asks for a log-in. */
export function whenUnauthorized(listener) {
  unauthorized = listener;
}

/** From now on the server refuses this page's requests if it would take them for anyone else's. */
export function actAs(who) {
  identity = { "Abreast-Identity": who };
}

const pending = new Set();
/** By the item's path, a promise of whether it is gone. */
const deletions = new Map();

/** Tabs tell each other the `{path, method}` of each change, so none holds a connection for it. */
export const changes = new BroadcastChannel("changes");

export const announceChange = (path, method) => changes.postMessage({ path, method });

changes.addEventListener("message", ({ data: { path, method } }) => {
  if (method === "DELETE" && ITEM.test(path)) deletions.set(path, true);
});

/** Why a request failed. Anything else is a fault in the page, and is thrown on. */
export function messageOf(error) {
  if (!(error instanceof ApiError)) throw error;
  return error.message;
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A deletion takes turns with the item's other requests, so that no poll asks for what has gone. */
export async function send(method, path, body, signal) {
  const item = ITEM.exec(path)?.[0];
  if (deletions.has(item) && (await deletions.get(item))) throw new ApiError("It has been deleted.", 404);
  const attempt = () => withRetries(() => sendOnce(method, path, body, signal), RETRY_SECONDS);
  if (method === "DELETE" && path === item) {
    const earlier = [...pending].filter((other) => other.item === item).map(({ answer }) => answer);
    const answer = Promise.race([Promise.allSettled(earlier), sleep(DELETION_WAIT_MS)]).then(attempt);
    deletions.set(item, answer.then(Boolean, () => false));
    return answer;
  }
  const request = { item, answer: attempt() };
  pending.add(request);
  return request.answer.finally(() => pending.delete(request));
}

export async function json(method, path, body, signal) {
  return (await send(method, path, body, signal)).json();
}

/** The items of every page of a list. */
export async function list(path) {
  const items = [];
  let cursor = null;
  do {
    const page = await json("GET", withCursor(path, cursor));
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

export function withCursor(path, cursor) {
  return cursor ? `${path}?cursor=${encodeURIComponent(cursor)}` : path;
}

/** Yields the `{event, data}` that a GET streams. */
export async function* streamEvents(path, signal) {
  yield* readEvents((await send("GET", path, undefined, signal)).body);
}

/** Yields `{event, data}` for each server-sent event in a body. EventSource cannot POST. */
export async function* readEvents(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let event = "message";
  let data = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split(/\r?\n/);
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) event = line.slice("event:".length).trim();
      else if (line.startsWith("data:")) data.push(line.slice("data:".length));
      else if (line === "") {
        if (data.length) yield { event, data: JSON.parse(data.join("\n")) };
        event = "message";
        data = [];
      }
    }
  }
}

/** Gives a File, named as the server names it. With a body, the request is a POST. */
export async function fetchFile(path, body) {
  const response = await send(body ? "POST" : "GET", path, body);
  const name = /filename\*=UTF-8''(.+)/i.exec(response.headers.get("Content-Disposition"))?.[1];
  const content = await response.blob();
  return new File([content], decodeURIComponent(name ?? "Abreast"), { type: content.type });
}

export const uploadTo = (path) => (file, folderId, onProgress) =>
  withRetries(() => uploadOnce(path, file, folderId, onProgress), UPLOAD_RETRY_SECONDS);

/** Uses XMLHttpRequest because fetch does not report the progress of an upload. */
function uploadOnce(path, file, folderId, onProgress) {
  return new Promise((resolve, reject) => {
    const form = new FormData();
    form.append("file", file);
    if (folderId) form.append("folder_id", folderId);
    const request = new XMLHttpRequest();
    request.open("POST", path);
    for (const header of Object.entries(identity)) request.setRequestHeader(...header);
    request.addEventListener("load", () => request.status < 300 && announceChange(path));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onload = () => {
      const { status, response } = request;
      if (status < 300) resolve(response);
      else reject(errorFrom(status, response, request.getResponseHeader("Retry-After")));
    };
    request.onerror = request.onabort = () =>
      reject(
        new ApiError("The upload broke off. Check the file's size and that Abreast is running."),
      );
    request.send(form);
  });
}

/** A request that got 429 did nothing, so it is safe to repeat. */
async function withRetries(attempt, seconds) {
  for (let waited = 0; ; ) {
    try {
      return await attempt();
    } catch (error) {
      if (error.status !== 429 || (waited += error.retryAfter) > seconds) throw error;
      await sleep(1000 * error.retryAfter);
    }
  }
}

async function sendOnce(method, path, body, signal) {
  let response;
  try {
    const content = body && {
      headers: { "Content-Type": "application/json", ...identity },
      body: JSON.stringify(body),
    };
    response = await fetch(path, { method, signal, headers: identity, ...content });
  } catch (error) {
    throw signal?.aborted ? error : new ApiError(UNREACHABLE);
  }
  if (response.ok && method !== "GET") announceChange(path, method);
  if (response.ok) return response;
  // A proxy's error page is not JSON; then the status has to do.
  const details = await response.json().catch(() => null);
  throw errorFrom(response.status, details, response.headers.get("Retry-After"));
}

function errorFrom(status, body, retryAfter) {
  if (status === 401) unauthorized();
  const fallback = `The server answered with error ${status}. Try again, or look at its log.`;
  const message = typeof body?.detail === "string" ? body.detail : fallback;
  return Object.assign(new ApiError(message, status, Number(retryAfter) || 1), { code: body?.code });
}
