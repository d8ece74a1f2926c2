// Adverse impact: how often the model, and each person, give the favourable class to each protected group.

import { html, show } from "../shared/dom.js";
import { redraw } from "./live.js";
import { badge, count, counted, estimate, more, muted, table } from "./parts.js";
import { signed, strikeButton } from "./points.js";

export function drawImpact({ impact }, settings) {
  show("impact-panel", settings.protected.length > 0);
  redraw("impact-warning", impact?.warning && [impact.warning, " ", html("a", { href: "#impact-panel" }, "See the groups.")]);
  if (!impact) return redraw("impact", muted("There is no model yet."));
  const columns = Object.entries(impact.columns).map(([name, found]) => column(name, found, impact.favourable, settings));
  redraw("impact", columns, muted(impact.note));
}

function column(name, { model, people, carriers, finding }, favourable, settings) {
  const carrier = ([attribute, points]) => html("li", { "data-key": attribute }, `${attribute}: ${signed(points)} points `, strikeButton(attribute, settings));
  const persons = Object.entries(people);
  const missing = persons.filter(([, groups]) => groups.some(({ meets_mark }) => meets_mark === false)).map(([who]) => who);
  const summary = `The answers of ${counted(persons.length, "annotator")} to whole rows${missing.length ? `. Below the mark: ${missing.join(", ")}` : ""}`;
  return html(
    "article",
    { class: "case", "data-key": name },
    html("h3", {}, name),
    html("p", { class: "prose" }, finding),
    rates("the model", name, model, favourable),
    carriers.length > 0 && [muted("The attributes whose points carry the difference"), html("ul", { class: "lines" }, carriers.map(carrier))],
    persons.length > 0 && more(summary, persons.map(([who, groups]) => rates(who, name, groups, favourable))),
  );
}

function rates(who, name, groups, favourable) {
  const mark = (isMet) => (isMet === null ? "–" : badge(isMet ? "met" : "missed", isMet ? "" : "warning"));
  const line = ({ group, rows, rate, ratio, meets_mark }) => [group, count(rows), estimate(rate), estimate(ratio, (value) => value.toFixed(2)), mark(meets_mark)];
  const headings = [name, "Rows", `Given “${favourable}” by ${who}`, "Ratio to the highest", "Four fifths"];
  return table(`The rates of ${who}, by ${name}`, headings, groups.map(line));
}
