// The dashboard's slower parts: the audit, the weights, the accuracy curve and when to stop.

import { accuracyChart, bar, bars, classBar, classColour, legend, muted, percent } from "./charts.js";
import { fill, html } from "../shared/dom.js";

const LISTED_WEIGHTS = 14;
const MODELS = {
  guess: "the commonest answer",
  "one-cue": "one cue",
  tree: "a short tree",
  tally: "a tally",
  "weighted-sum": "a weighted sum",
};

export function drawInsights({ audit, weights, curve, stopping }, classes) {
  fill("stopping", stopping.advice);
  fill("audit", audit.length ? audit.map((one) => finding(one, classes)) : muted("No answers yet."));
  fill("weights", weightBars(weights, classes));
  fill(
    "curve",
    curve.length
      ? [html("span", { class: "figure" }, percent(curve.at(-1).accuracy)), accuracyChart(curve)]
      : muted("This needs a model, and known outcomes for some rows: start the project with --truth COLUMN."),
  );
}

function finding({ annotator, verdict, summary, fits, cues: [cue] }, classes) {
  const heading = html("h3", {}, annotator, html("span", { class: "badge" }, verdict));
  const predicted = Object.entries(fits).map(([model, { value }]) => [MODELS[model], bar(value), percent(value)]);
  const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count);
  const band = ({ values, counts }) => [values, classBar(classes, counts), total(counts)];
  return html(
    "article",
    { class: "finding" },
    html("div", {}, heading, html("p", {}, summary)),
    html("div", {}, predicted.length > 0 && [muted("Answers predicted, cross-validated"), bars(predicted)]),
    html("div", {}, cue && [muted(`Answers by ${cue.attribute}`), bars(cue.bands.map(band))]),
  );
}

function weightBars(weights, classes) {
  const features = Object.entries(weights).map(([name, values]) => {
    const toward = values.length === 1 ? [0, values[0]] : values;
    const most = Math.max(...toward);
    return { name, size: most - Math.min(...toward), favours: toward.indexOf(most) };
  });
  if (!features.length) return muted("There is no model yet: it needs answers of two classes.");
  const listed = features.sort((a, b) => b.size - a.size).slice(0, LISTED_WEIGHTS);
  const row = ({ name, size, favours }) => [
    name,
    bar(size / (listed[0].size || 1), classColour(favours)),
    `${size.toFixed(2)} ${classes[favours]}`,
  ];
  return [
    bars(listed.map(row)),
    legend(classes),
    muted("The largest: log odds toward a class, for a level or for one standard deviation more."),
  ];
}
