// Drawing how an attribute's values are spread.

import { html } from "../../shared/dom.js";

const MOST_NAMED = 4;

export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`);

export function spread({ histogram, choices, missing, kind }, id) {
  return html(
    "div",
    { class: "spread", id },
    histogram ? bars(histogram) : commonest(choices, kind),
    missing !== null && html("div", {}, `${percent(missing)} missing`),
  );
}

function bars({ low, median, high, bars, median_at }) {
  const drawn = bars.map((height) => html("i", { style: { height: `${height * 100}%` } }));
  const tick = html("b", { style: { left: `${median_at * 100}%` } });
  return html(
    "div",
    { role: "img", "aria-label": `Mostly from ${low} to ${high}, with a median of ${median}.` },
    html("div", { class: "bars" }, drawn, tick),
    html("div", { class: "marks" }, html("span", {}, low), html("b", {}, `median ${median}`), html("span", {}, high)),
  );
}

function commonest(choices, kind) {
  if (choices.length === 0) return html("div", {}, "No value is common.");
  const sorted = kind === "ordered" && choices.length <= MOST_NAMED ? choices : choices.toSorted((a, b) => b.share - a.share);
  const named = sorted.slice(0, MOST_NAMED).map(({ name, share }) => html("span", {}, html("bdi", {}, name), ` ${percent(share)}`));
  const more = choices.length - named.length;
  return html("div", { class: "commonest" }, named, more > 0 && html("span", {}, `and ${more} more`));
}
