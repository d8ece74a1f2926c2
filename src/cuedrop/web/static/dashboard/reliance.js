// What the model and each person go by, and what each says that they go by.

import { html, show } from "../shared/dom.js";
import { redraw } from "./live.js";
import { badge, bar, bars, classBar, classColour, count, legend, more, muted, percent } from "./parts.js";

const FIRST_WEIGHTS = 8;
const FIRST_LINES = 6;
const MISMATCHES = ["reversed", "unused"];

export function drawReliance({ audit, disagreements, stopping, weights, calibrated }, classes) {
  redraw("audit", audit.length ? audit.map((one) => finding(one, classes, stopping.known[one.annotator] === true)) : muted("No answers yet."));
  show("disagreements-panel", audit.filter(({ stated }) => stated.length).length > 1);
  const disputes = disagreements.map(({ kind, summary }) => [badge(kind, kind === "naming" ? "" : "warning"), " ", summary]);
  redraw("disagreements", disputes.length ? list(disputes) : muted("Everyone names the same attributes, and no directions or limits clash."));
  const features = Object.entries(weights);
  const lacking = calibrated === null ? "There is no model yet." : "This model is not linear, so it has no weights.";
  redraw("weights", features.length ? weightBars(features, classes) : muted(lacking));
}

function list(lines) {
  const items = (some) => html("ul", { class: "lines" }, some.map((line) => html("li", {}, line)));
  const rest = lines.slice(FIRST_LINES);
  return html("div", {}, items(lines.slice(0, FIRST_LINES)), rest.length > 0 && more(`Show ${count(rest.length)} more`, items(rest)));
}

const claim = ({ rule, standing, remark }) => [rule, " ", badge(remark, MISMATCHES.includes(standing) ? "warning" : "")];

function finding({ annotator, answers, verdict, summary, fits, cues, says_and_does, stated }, classes, isKnown) {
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

function weightBars(features, classes) {
  const sized = features.map(([name, values]) => {
    const toward = values.length === 1 ? [0, values[0]] : values;
    const most = Math.max(...toward);
    return { name, size: most - Math.min(...toward), favours: toward.indexOf(most) };
  });
  sized.sort((a, b) => b.size - a.size);
  const row = ({ name, size, favours }) => [name, bar(size / (sized[0].size || 1), classColour(favours)), `${size.toFixed(2)} for “${classes[favours]}”`];
  const rest = sized.slice(FIRST_WEIGHTS);
  return [
    muted("Each is the log odds toward a class, for a level, a word or one standard deviation more. A curve that rises at both ends can have a weight near 0."),
    bars(sized.slice(0, FIRST_WEIGHTS).map(row)),
    legend(classes),
    rest.length > 0 && more(`Show the other ${count(rest.length)} of ${count(sized.length)} weights`, bars(rest.map(row))),
  ];
}
