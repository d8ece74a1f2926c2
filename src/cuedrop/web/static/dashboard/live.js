// Keeping the page up to date without disturbing the person who is reading it.

import { call, request } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { noteOutage, noteRevision, refusalOf } from "./notices.js";

const PAUSE_PER_COST = 5; // So the server rests five times as long as it works for this page.
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [3_000, 45_000];

const followers = [];
let revision, refreshSummary;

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

/**
 * Fetch `path()` and draw it whenever the project has changed, at a pace that follows the cost.
 * Gives a function that does so at once. `isDue` can hold a refresh back, and `draw` can by giving false.
 * While `path()` is null, there is nothing to fetch.
 */
export function follow(path, draw, isDue = () => true) {
  let drawnAt;
  async function fetchAndDraw(isLatest) {
    if (path() === null) return;
    const asked = revision;
    const fresh = await request(`owner/${path()}`);
    if (isLatest()) drawnAt = draw(fresh) === false ? undefined : asked;
  }
  const refresh = repeat(fetchAndDraw, () => drawnAt !== revision && isDue());
  followers.push(refresh);
  if (revision !== undefined) refresh();
  return refresh;
}

/** The summary is quick, and always fetched: its revision tells the others that the project has changed. */
export function followSummary(draw) {
  async function fetchAndDraw(isLatest) {
    const summary = await call("owner/summary");
    if (!isLatest()) return;
    noteRevision((revision = summary.revision));
    draw(summary);
  }
  refreshSummary = repeat(fetchAndDraw, () => true);
}

export async function refreshAll() {
  await refreshSummary();
  for (const refresh of followers) refresh();
}

/** A job that fails is tried again, whether or not it is due. */
function repeat(job, isDue) {
  let latest, timer, failure;
  async function run() {
    const [mine, began] = [(latest = Symbol()), performance.now()];
    clearTimeout(timer);
    const error = await refusalOf(() => job(() => latest === mine));
    if (latest !== mine) return;
    noteOutage(run, (failure = error));
    // The wait for a server that is away is no work of its own.
    const cost = error?.code === "connection" ? 0 : performance.now() - began;
    timer = setTimeout(tick, Math.max(Math.min(PAUSE_PER_COST * cost, LONGEST_PAUSE_MS), SHORTEST_PAUSE_MS));
  }
  function tick() {
    if (!document.hidden && (failure || isDue())) run();
    else timer = setTimeout(tick, 500);
  }
  return run;
}
