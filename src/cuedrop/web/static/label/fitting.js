// Sharing a small screen between the guidelines, the row and the buttons.

import { byId, show } from "../shared/dom.js";

const isNarrow = matchMedia("(width < 56rem)");
let firstRow;

/**
 * Every class must be in sight. If the buttons take too much of the screen, their meanings move to
 * the guidelines; if they still do, they are no longer pinned, and scroll with the page.
 */
export function fitControls() {
  const room = (isNarrow.matches ? 0.55 : 0.75) * innerHeight;
  for (const fit of ["whole", "brief", "unpinned"]) {
    document.body.dataset.fit = fit;
    if (byId("choices").offsetHeight + byId("actions").offsetHeight <= room) break;
  }
  const hasMovedMeanings = document.body.dataset.fit === "brief" && byId("meanings").children.length > 0;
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
