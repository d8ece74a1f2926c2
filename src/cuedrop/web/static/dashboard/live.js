// Keeping the page up to date without disturbing the person who is reading it.

import { Refusal, reportTrouble, request } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";

const PAUSE_MS = 3_000;
const PAUSE_PER_COST = 10; // So the page keeps the server busy for at most a tenth of the time.

const followers = [];
let revision, staleness;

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
 * Gives a function that does so at once. `isDue` can hold a refresh back, or ask for one regardless.
 */
export function follow(path, draw, isDue = (isBehind) => isBehind) {
  let seen, latest, timer;
  async function refresh() {
    const [mine, began, asked] = [(latest = {}), performance.now(), revision];
    clearTimeout(timer);
    await attempt(async () => {
      const fresh = await request(`owner/${path()}`);
      if (latest !== mine) return;
      seen = asked;
      draw(fresh);
      if (staleness?.refresh === refresh && byId("trouble").textContent === staleness.text) reportTrouble("");
    }, reportStale);
    if (latest === mine) timer = setTimeout(tick, Math.max(PAUSE_MS, PAUSE_PER_COST * (performance.now() - began)));
  }
  function tick() {
    if (!document.hidden && isDue(seen !== revision)) refresh();
    else timer = setTimeout(tick, PAUSE_MS / 3);
  }
  function reportStale(reason) {
    // What went wrong with something that the owner did matters more, and stays.
    if (!["", staleness?.text].includes(byId("trouble").textContent)) return;
    staleness = { refresh, text: `${reason} These numbers may be out of date.` };
    reportTrouble(staleness.text);
    seen = undefined;
  }
  followers.push(refresh);
  return refresh;
}

export function noteRevision(latest) {
  revision = latest;
}

/** The summary is followed first, and tells the others which revision they are about to see. */
export async function refreshAll() {
  const [summary, ...others] = followers;
  await summary();
  for (const refresh of others) refresh();
}
