// What each person goes by, and what each says that they go by.

import { html, show } from "../shared/dom.js";
import { redraw } from "./live.js";
import { badge, bar, bars, classBar, count, legend, more, muted, percent } from "./parts.js";
import { strikeButton } from "./points.js";

const FIRST_LINES = 6;
const MISMATCHES = ["reversed", "unused"];

export function drawReliance({ audit, disagreements, stopping }, settings) {
  redraw("audit", audit.length ? audit.map((one) => finding(one, settings, stopping.known[one.annotator] === true)) : muted("No answers yet."));
  show("disagreements-panel", audit.filter(({ stated }) => stated.length).length > 1);
  const disputes = disagreements.map(({ kind, summary }) => [badge(kind, kind === "naming" ? "" : "warning"), " ", summary]);
  redraw("disagreements", disputes.length ? list(disputes) : muted("Everyone names the same attributes, and no directions or limits clash."));
}

function list(lines) {
  const items = (some) => html("ul", { class: "lines" }, some.map((line) => html("li", {}, line)));
  const rest = lines.slice(FIRST_LINES);
  return html("div", {}, items(lines.slice(0, FIRST_LINES)), rest.length > 0 && more(`Show ${count(rest.length)} more`, items(rest)));
}

const claim = ({ rule, standing, remark }) => [rule, " ", badge(remark, MISMATCHES.includes(standing) ? "warning" : "")];

function finding({ annotator, answers, verdict, summary, fits, cues, says_and_does, stated }, settings, isKnown) {
  const { classes } = settings;
  const predicted = Object.values(fits).map(({ name, value }) => [name, bar(value), percent(value)]);
  const total = (counts) => Object.values(counts).reduce((sum, part) => sum + part, 0);
  const band = ({ values, counts }) => [values, classBar(classes, counts), count(total(counts))];
  const [first, ...others] = cues.map(({ attribute, bands }) =>
    html("div", {}, muted(`Answers by ${attribute}`), bars(bands.map(band)), legend(classes)),
  );
  return html(
    "article",
    { class: "finding", "data-key": annotator },
    html(
      "div",
      {},
      html("h3", {}, annotator, " ", badge(verdict), " ", isKnown && badge("habit known")),
      says_and_does && html("p", {}, html("b", {}, says_and_does)),
      answers > 0 && html("p", {}, summary),
      isKnown && muted("More answers from this person would teach little."),
      cues.length > 0 && html("p", { class: "controls" }, cues.map(({ attribute }) => strikeButton(attribute, settings, attribute))),
    ),
    html(
      "div",
      {},
      stated.length > 0 && [muted("What they say"), list(stated.map(claim))],
      predicted.length > 0 && [muted("Answers predicted by"), bars(predicted)],
    ),
    html("div", {}, first, others.length > 0 && more(`Other cues (${others.length})`, others)),
  );
}
