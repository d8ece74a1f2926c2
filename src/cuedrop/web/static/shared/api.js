// Calls to the server.

import { byId } from "./dom.js";

const TIMEOUT_MS = 20_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 3_000;

const headers = { "Content-Type": "application/json" };

/** Status 0 means that no reply came. */
export class Refusal extends Error {
  constructor(status, { code, detail }) {
    super(detail);
    Object.assign(this, { status, code });
  }
}

export function reportTrouble(text) {
  // Writing the same words again would make a screen reader repeat them.
  if (byId("trouble").textContent !== text) byId("trouble").textContent = text;
}

/** Send one request: a POST if there is a body, which may be a file. `read` takes the successful response apart. */
export async function request(path, { body, signal, changeId, read = (response) => response.json() } = {}) {
  const options = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const allHeaders = { ...headers, ...(changeId && { "Idempotency-Key": changeId }) };
  let response;
  try {
    response = await fetch(`/api/${path}`, { ...options, headers: allHeaders, signal });
    if (response.ok) return await read(response);
  } catch {
    throw new Refusal(0, { code: "connection", detail: "The connection is lost." });
  }
  const reason = await response.json().catch(() => null);
  const fromProxy = { code: "unknown", detail: `The server answered ${response.status}.` };
  throw new Refusal(response.status, reason?.code ? reason : fromProxy);
}

/** A request that is given up when no reply comes, so that it can be tried again. */
export const call = (path, options) => request(path, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });

export const pauseAfter = (failures) => Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);

/**
 * Wait for the session of `name`, or else of whoever's link was opened last. From then on the page
 * speaks for that person only: the server refuses it if another's link has replaced theirs.
 */
export async function openSession(name) {
  if (name) speakFor(name);
  for (let failures = 0; ; failures++) {
    try {
      const session = await call("session");
      speakFor(session.progress.annotator);
      reportTrouble("");
      return session;
    } catch (error) {
      reportTrouble(`${error.message} Trying again…`);
      await new Promise((resolve) => setTimeout(resolve, pauseAfter(failures)));
    }
  }
}

function speakFor(name) {
  headers["Cuedrop-Annotator"] = encodeURIComponent(name);
}
