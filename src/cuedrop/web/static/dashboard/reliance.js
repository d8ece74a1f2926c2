// What the model and each person go by.

import { html } from "../shared/dom.js";
import { redraw } from "./live.js";
import { badge, bar, bars, classBar, classColour, count, legend, more, muted, percent } from "./parts.js";

const FIRST_WEIGHTS = 8;

export function drawReliance({ audit, weights, calibrated }, classes) {
  redraw("audit", audit.length ? audit.map((one) => finding(one, classes)) : muted("No answers yet."));
  const features = Object.entries(weights);
  const lacking = calibrated === null ? "There is no model yet." : "This model is not linear, so it has no weights.";
  redraw("weights", features.length ? weightBars(features, classes) : muted(lacking));
}

function finding({ annotator, verdict, summary, fits, cues }, classes) {
  const predicted = Object.values(fits).map(({ name, value }) => [name, bar(value), percent(value)]);
  const total = (counts) => Object.values(counts).reduce((sum, part) => sum + part, 0);
  const band = ({ values, counts }) => [values, classBar(classes, counts), count(total(counts))];
  const [first, ...others] = cues.map(({ attribute, bands }) =>
    html("div", {}, muted(`Answers by ${attribute}`), bars(bands.map(band)), legend(classes)),
  );
  return html(
    "article",
    { class: "finding", "data-key": annotator },
    html("div", {}, html("h3", {}, annotator, " ", badge(verdict)), html("p", {}, summary)),
    html("div", {}, predicted.length > 0 && [muted("Answers predicted by"), bars(predicted)]),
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
