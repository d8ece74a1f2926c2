// Sharing a small screen between the guidelines, the row and the buttons.

import { byId, show } from "../shared/dom.js";

const isNarrow = matchMedia("(width < 56rem)");
// On a narrow screen, the share of its height that the buttons may take, in each way of fitting them.
const SHARES = { whole: 0.34, brief: 0.3, tight: 0.42 };
const WIDE_SHARE = 0.75;
let firstRow;

/**
 * Every class should be in sight, and the row too. If the buttons take too much of the screen, their
 * meanings move to the guidelines. Next they are packed tight, and at last they scroll with the page.
 */
export function fitControls() {
  for (const fit of ["whole", "brief", "tight", "unpinned"]) {
    document.body.dataset.fit = fit;
    const room = (isNarrow.matches ? SHARES[fit] : WIDE_SHARE) * innerHeight;
    if (byId("choices").offsetHeight + byId("actions").offsetHeight <= room) break;
  }
  const hasMovedMeanings = ["brief", "tight"].includes(document.body.dataset.fit) && byId("meanings").children.length > 0;
  show("meanings", hasMovedMeanings);
  show("guidelines", hasMovedMeanings || byId("guidelines-text").textContent);
}

/** Above the row, the guidelines show their first lines to a newcomer, and fold at each new row. */
export function fitGuidelines({ card, history }) {
  if (!isNarrow.matches || !card) return;
  firstRow ??= card.id;
  const isNewcomer = history.length === 0 && card.id === firstRow;
  byId("guidelines").open = isNewcomer;
  shortenGuidelines(isNewcomer);
}

export function shortenGuidelines(isShort) {
  const text = byId("guidelines-text");
  byId("guidelines").classList.toggle("short", isShort);
  show("read-guidelines", isShort && (text.scrollHeight > text.clientHeight + 2 || !byId("meanings").hidden));
}

// Not at every resize: a phone's keyboard and address bar would then move the buttons.
for (const query of [isNarrow, matchMedia("(orientation: portrait)")]) query.addEventListener("change", fitControls);
