// What is pinned at the top: that the page cannot keep up, and why the owner's latest action failed.

import { Refusal } from "../shared/api.js";
import { fill, html } from "../shared/dom.js";

const TIME_TO_READ_MS = 10_000;
const NO_REPLY = "The server did not answer.";

const outages = new Map();
let refusal, revision, drawn;

/** Run a request, and give its refusal, if any. One that says that the owner is gone ends the page. */
export async function refusalOf(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (["token", "owner-only"].includes(error.code)) leave();
    return error;
  }
}

/** A reload drops all that the page holds, and the server then says which link is needed. */
export function leave() {
  document.body.hidden = true;
  location.reload();
}

/** Do something for the owner, and hand a refusal's words to `report`. */
export async function attempt(action, report = pin) {
  pin(null);
  const error = await refusalOf(action);
  if (error) report(error.code === "connection" ? NO_REPLY : error.message);
}

export function pin(text) {
  refusal = text && { text, revision, since: Date.now() };
  draw();
}

/** A refusal may be untrue once the project has changed, or the server answers again. */
export function noteRevision(latest) {
  revision = latest;
  const isPast = refusal && (refusal.revision !== latest || refusal.text.includes(NO_REPLY));
  if (isPast && Date.now() - refusal.since > TIME_TO_READ_MS) pin(null);
}

/** Each `part` of the page says whether its latest refresh failed. */
export function noteOutage(part, error) {
  if (error) outages.set(part, `${error.message} These numbers may be out of date.`);
  else outages.delete(part);
  draw();
}

function draw() {
  const [outage] = outages.values();
  const words = JSON.stringify([outage, refusal?.text]);
  if (words === drawn) return; // A screen reader would repeat them.
  drawn = words;
  const dismiss = html("button", { onclick: () => pin(null) }, "Dismiss");
  fill("trouble", outage && html("span", {}, outage, " "), refusal && html("span", {}, refusal.text, " ", dismiss));
}
