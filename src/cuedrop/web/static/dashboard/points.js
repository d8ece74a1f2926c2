// The scorecard: a small chart of each attribute's points, and the buttons that strike a cue.

import { request } from "../shared/api.js";
import { byId, html, show } from "../shared/dom.js";
import { onButton, redraw, refreshAll } from "./live.js";
import { attempt } from "./notices.js";
import { badge, classColour, count, counted, more, muted, percent } from "./parts.js";

const FIRST_CHARTS = 12;
const ROOM_FOR_DOUBT = 1.5;

export const signed = (points) => points.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: "exceptZero" });

export function drawPoints({ scorecard, calibrated }, settings) {
  show("scored-class-choice", scorecard?.scores.length > 1);
  const lacking = calibrated === null ? "There is no model yet." : "This model does not add up points, so it has no scorecard and gives no reasons.";
  if (!scorecard) return redraw("points", muted(lacking));

  const { scores, decisions, reach } = scorecard;
  redraw("scored-class", scores.map(({ toward }) => html("option", { value: toward, "data-key": toward }, toward)));
  const { toward, base, charts } = scores[byId("scored-class").selectedIndex];
  colourBars(toward, settings.classes);
  const drawn = charts.map((one) => chart(one, ROOM_FOR_DOUBT * reach || 1, settings));
  const grid = (some) => html("div", { class: "charts" }, some);
  const rest = drawn.slice(FIRST_CHARTS);
  redraw(
    "points",
    html("p", { class: "prose" }, `A row starts with ${signed(base)} points, and each attribute adds its own. More points speak for “${toward}”. ${decisions.join(" ")}`),
    muted("Any thin line, and any figure after ±, give the doubt as a 95% interval. A struck attribute is still shown and audited, but gives no points."),
    grid(drawn.slice(0, FIRST_CHARTS)),
    rest.length > 0 && more(`Show ${counted(rest.length, "more attribute")}`, grid(rest)),
  );
}

/** A bar has the colour of the class that it speaks for, if that is one class. */
function colourBars(toward, classes) {
  byId("points").style.setProperty("--toward", classColour(classes.indexOf(toward)));
  byId("points").style.setProperty("--against", classes.length === 2 ? classColour(0) : "var(--muted)");
}

function chart({ attribute, source, lines, left_out }, reach, settings) {
  const isStruck = settings.struck.includes(attribute);
  const line = ({ value, points, doubt }) => [
    html("div", {}, value),
    track(points, doubt, reach),
    html("div", {}, signed(points), doubt !== null && html("small", {}, ` ±${doubt.toFixed(2)}`)),
  ];
  return html(
    "article",
    { "data-key": attribute },
    html("header", {}, html("h3", {}, attribute, " ", isStruck && badge("struck", "warning")), strikeButton(attribute, settings)),
    isStruck
      ? muted("It gives no points.")
      : [
          html("div", { class: "bars" }, lines.flatMap(line)),
          left_out > 0 && muted(`The download has ${count(left_out)} more, which count for less.`),
          muted(`Source: ${source}.`),
        ],
  );
}

/** A bar from the middle, which is no points, with the doubt drawn over its end. */
function track(points, doubt, reach) {
  const margin = (value) => percent(Math.max(0.5 + value / (2 * reach), 0), 1);
  const stretch = (kind, low, high) => html("span", { class: kind, style: { left: margin(low), right: margin(-high) } });
  return html(
    "div",
    { class: "track" },
    stretch(points < 0 ? "against" : "toward", Math.min(points, 0), Math.max(points, 0)),
    doubt !== null && stretch("doubt", points - doubt, points + doubt),
  );
}

/** `words` follow the verb, where the button does not stand beside the attribute's name. */
export function strikeButton(attribute, { struck, has_points }, words = "") {
  const verb = struck.includes(attribute) ? "Restore" : "Strike";
  const about = { class: "strike", "data-key": attribute, "data-verb": verb, "aria-label": `${verb} ${attribute}` };
  return has_points && html("button", about, `${verb} ${words}`.trim());
}

export function handleStrikes() {
  async function strike({ dataset }) {
    await request("owner/strike", { body: { attribute: dataset.key, struck: dataset.verb === "Strike" } });
    await refreshAll();
  }
  for (const id of ["points", "audit", "impact"]) onButton(id, (button) => attempt(() => strike(button)));
}
