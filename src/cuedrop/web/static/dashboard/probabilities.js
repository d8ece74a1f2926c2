// One class against the rest: whether its probabilities are right, what each threshold costs, and how good a shortlist is.

import { byId, html } from "../shared/dom.js";
import { chart, lineLegend, ticksOver } from "./charts.js";
import { redraw } from "./live.js";
import { badge, count, counted, estimate, muted, percent, table } from "./parts.js";

let placedFor;

/** Until the owner picks a class, it is the rarest, which is usually the one to be found. */
export function offerClasses({ classes: scores }, classes) {
  if (byId("watched-class").length) return;
  redraw("watched-class", classes.map((name) => html("option", { value: name }, name)));
  byId("watched-class").value = classes.reduce((rarest, name) => (scores[name].rows <= scores[rarest].rows ? name : rarest));
}

export function drawProbabilities({ evaluation, calibrated }, classes, typedCosts) {
  const watched = byId("watched-class").value;
  const caution = () => !calibrated && [" ", badge("uncalibrated", "warning")];
  redraw("calibration", calibration(evaluation.calibration[watched], watched, caution()));
  redraw("trade-off", tradeOff(evaluation, watched, classes, typedCosts, caution()));
  redraw("shortlists", shortlists(evaluation.top[watched], watched));
}

function shortlists(lists, watched) {
  if (lists.length === 0) return muted("This needs at least ten held-out rows.");
  const line = ({ k, precision, base_rate }) => [`Top ${count(k)}`, estimate(precision), percent(base_rate)];
  return [
    table("Precision of shortlists", ["Shortlist", `Truly “${watched}”`, "Picked at random"], lists.map(line)),
    muted(`The held-out rows are ranked by their probability of “${watched}”. A list of the same length from more rows would tend to be purer.`),
  ];
}

function calibration(bins, watched, caution) {
  const ticks = ticksOver([0, ...bins.flatMap(({ predicted, observed }) => [predicted, observed.high])]);
  const across = { title: `Predicted probability of “${watched}”`, ticks, format: percent };
  const up = { title: `Share that truly are “${watched}”`, ticks, format: percent };
  const words = ({ rows, predicted, observed }) => `${counted(rows, "row")}: predicted ${percent(predicted)}, truly ${percent(observed.value)}`;
  return [
    chart({ label: `Calibration. ${bins.map(words).join("; ")}`, height: 260, across, up }, ({ guide, dot }) => [
      guide([[0, 0], [ticks.at(-1), ticks.at(-1)]], "commonest"),
      ...bins.map(({ predicted, observed }) => guide([[predicted, observed.low], [predicted, observed.high]], "interval")),
      ...bins.map((bin) => dot([bin.predicted, bin.observed.value], words(bin))),
    ]),
    muted("Each dot is a group of held-out rows, with its 95% interval. Right probabilities lie on the dashed line.", caution),
  ];
}

function tradeOff({ rows, costs, thresholds }, watched, classes, typedCosts, caution) {
  // With two classes the counts of mistakes give the cost, so costs can be tried before they are saved.
  const other = classes.length === 2 ? classes.find((name) => name !== watched) : undefined;
  const tried = (other !== undefined && typedCosts) || costs;
  const costOf = ({ flagged, caught, missed, cost }) =>
    other === undefined ? cost : (missed * tried[watched] + (flagged - caught) * tried[other]) / rows;
  const own = other === undefined ? 0.5 : tried[other] / (tried[other] + tried[watched]);
  const slider = byId("threshold");
  if (placedFor !== `${own} ${watched}`) slider.value = Math.round(100 * own);
  placedFor = `${own} ${watched}`;

  const points = thresholds[watched].map((one) => [one.threshold, costOf(one)]);
  const chosen = thresholds[watched][slider.value];
  slider.ariaValueText = percent(chosen.threshold);
  const across = { title: `Threshold for “${watched}”`, ticks: [0, 0.25, 0.5, 0.75, 1], format: percent };
  const up = { title: "Mean cost of a row", ticks: ticksOver([0, ...points.map(([, cost]) => cost)]), format: (cost) => count(+cost.toPrecision(3)) };
  const figure = (value, name) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const isUnsaved = classes.some((name) => tried[name] !== costs[name]);
  return [
    chart({ label: "The cost at each threshold", height: 180, across, up }, ({ line, guide, dot }) => [
      other !== undefined && guide([[own, 0], [own, up.ticks.at(-1)]], "commonest"),
      line(points),
      dot(points[slider.value], percent(chosen.threshold)),
    ]),
    other !== undefined && lineLegend([["commonest", `${percent(own, 1)}, which follows from the costs${isUnsaved ? " (not yet saved)" : ""}`]]),
    html("p", {}, `Answering “${watched}” above ${percent(chosen.threshold)} flags ${count(chosen.flagged)} of ${counted(rows, "held-out row")}.`, caution),
    html(
      "dl",
      { class: "figures" },
      figure(count(chosen.caught), "caught"),
      figure(count(chosen.missed), "missed"),
      figure(count(chosen.flagged - chosen.caught), "false alarms"),
      figure(costOf(chosen).toFixed(3), "mean cost"),
    ),
    muted("The slider changes nothing in the project. To move the model's own threshold, save other costs."),
  ];
}
