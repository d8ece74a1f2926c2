// Keeping the page up to date without disturbing the person who is reading it.

import { Refusal, reportTrouble, request } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";

const PAUSE_PER_COST = 5; // So the server rests five times as long as it works for this page.
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [3_000, 45_000];

const followers = [];
let revision, refreshSummary, staleness;

/** Like `fill`, but elements that stay are kept, and with them focus, scrolling and open sections. */
export function redraw(id, ...children) {
  mendChildren(byId(id), html("div", {}, ...children));
}

function mendChildren(parent, wanted) {
  const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;
  const spare = Map.groupBy(parent.childNodes, identity);
  const nodes = [...wanted.childNodes].map((node) => mend(spare.get(identity(node))?.shift(), node));
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

function mend(node, wanted) {
  if (!node) return wanted;
  if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (name === "style") node.style.cssText = wanted.style.cssText; // The CSP refuses the attribute.
    else if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  mendChildren(node, wanted);
  return node;
}

/** Handle clicks on the buttons inside an element that is redrawn, which carry no handlers themselves. */
export function onButton(id, handle) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button && button.ariaDisabled !== "true") handle(button);
  });
}

/** Run an action, and hand a refusal's words to `report`. */
export async function attempt(action, report = reportTrouble) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    report(error.message);
  }
}

/**
 * Fetch `path()` and draw it whenever the project has changed, at a pace that follows the cost.
 * Gives a function that does so at once. `isDue` can hold a refresh back, and `draw` can by giving false.
 */
export function follow(path, draw, isDue = () => true) {
  let drawnAt;
  async function fetchAndDraw(isLatest) {
    const asked = revision;
    const fresh = await request(`owner/${path()}`);
    if (isLatest() && draw(fresh) !== false) drawnAt = asked;
  }
  const refresh = repeat(fetchAndDraw, () => drawnAt !== revision && isDue());
  followers.push(refresh);
  if (revision !== undefined) refresh();
  return refresh;
}

/** The summary is quick, and always fetched: its revision tells the others that the project has changed. */
export function followSummary(draw) {
  async function fetchAndDraw(isLatest) {
    const summary = await request("owner/summary");
    if (!isLatest()) return;
    revision = summary.revision;
    draw(summary);
  }
  refreshSummary = repeat(fetchAndDraw, () => true);
}

export async function refreshAll() {
  await refreshSummary();
  for (const refresh of followers) refresh();
}

function repeat(job, isDue) {
  let latest, timer;
  async function run() {
    const [mine, began] = [(latest = Symbol()), performance.now()];
    clearTimeout(timer);
    await attempt(async () => {
      await job(() => latest === mine);
      if (staleness?.run === run && byId("trouble").textContent === staleness.text) reportTrouble("");
    }, reportStale);
    const pause = Math.min(PAUSE_PER_COST * (performance.now() - began), LONGEST_PAUSE_MS);
    if (latest === mine) timer = setTimeout(tick, Math.max(pause, SHORTEST_PAUSE_MS));
  }
  function tick() {
    if (!document.hidden && isDue()) run();
    else timer = setTimeout(tick, 500);
  }
  function reportStale(reason) {
    // What went wrong with something that the owner did matters more, and stays.
    if (!["", staleness?.text].includes(byId("trouble").textContent)) return;
    staleness = { run, text: `${reason} These numbers may be out of date.` };
    reportTrouble(staleness.text);
  }
  return run;
}
