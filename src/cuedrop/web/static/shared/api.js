// Calls to the server.

import { byId } from "./dom.js";

const TIMEOUT_MS = 20_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5_000;
const PASSING_FAULTS = [0, 502, 503, 504, 507];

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

/** Send one request: a POST if there is a body. `read` takes the successful response apart. */
export async function request(path, { body, signal, read = (response) => response.json() } = {}) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(`/api/${path}`, { ...options, headers, signal });
    if (response.ok) return await read(response);
  } catch {
    throw new Refusal(0, { code: "connection", detail: "The connection is lost." });
  }
  const fromProxy = { code: "unknown", detail: `The server answered ${response.status}.` };
  throw new Refusal(response.status, await response.json().catch(() => fromProxy));
}

/** From here on, the server refuses this page's requests if another link has been opened since. */
export async function openSession(name) {
  if (name) headers["Cuedrop-Annotator"] = name;
  const session = await insist("session");
  headers["Cuedrop-Annotator"] = encodeURIComponent(session.progress.annotator);
  return session;
}

/** Try until the server takes or refuses the request. Every labelling route is safe to repeat. */
export async function insist(path, body, reassurance = "") {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      const reply = await request(path, { body, signal: AbortSignal.timeout(TIMEOUT_MS) });
      reportTrouble("");
      return reply;
    } catch (error) {
      if (!PASSING_FAULTS.includes(error.status)) throw error;
      reportTrouble(`${error.message} ${reassurance} Trying again…`);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}
