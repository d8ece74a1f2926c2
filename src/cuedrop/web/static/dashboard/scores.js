// How good the model is: the verdict, the scores, their curve, and the scores of each group.

import { byId, html, show } from "../shared/dom.js";
import { chart, lineLegend, ticksOver } from "./charts.js";
import { redraw } from "./live.js";
import { badge, capitalised, count, counted, estimate, formatScore, more, muted, percent, swatch, table } from "./parts.js";

const NO_MODEL = "There is no model yet. Answers or outcomes of two classes give one.";

export function drawVerdict(insights, { base_rate, in_trial }, { awaited }) {
  redraw("verdict", verdict(insights, awaited));
  show("no-rate", !base_rate && !in_trial && !insights.calibrated);
}

export function drawScores(insights, project) {
  const { evaluation, stopping } = insights;
  redraw("stopping", stopping.advice);
  for (const part of document.querySelectorAll(".scored")) part.hidden = !evaluation;
  const groups = Object.entries(evaluation?.groups ?? {});
  show("groups-panel", groups.length > 0);
  if (!evaluation) return redraw("curve", muted("The scores are drawn here once there is a model, and a held-out outcome."));

  // Where every mistake costs the same, the cost only repeats the accuracy.
  const metrics = Object.entries(project.metrics).filter(([name]) => name !== "cost" || evaluation.metric === "cost");
  const chosen = byId("curve-metric").value;
  redraw("curve-metric", metrics.map(([value, { title }]) => html("option", { value, "data-key": value }, title)));
  if (!chosen) byId("curve-metric").value = evaluation.metric;
  redraw("curve", curve(insights, byId("curve-metric").value, project.metrics));
  redraw("scores", scores(evaluation, metrics, project.classes));
  redraw(
    "groups",
    muted("The model does not read these columns, but others can stand in for them. Small groups have wide intervals."),
    groups.flatMap(([column, parts]) => [html("h3", {}, `By ${column}`), groupTable(column, parts, metrics, byId("watched-class").value)]),
  );
}

function verdict({ evaluation, calibrated }, awaited) {
  if (calibrated === null) return html("p", { class: "lead" }, NO_MODEL);
  const unscored = [
    "Nobody can tell yet: that takes the true outcomes of some random rows. ",
    awaited
      ? html("a", { href: "#outcomes-panel" }, `Add the outcomes of the ${counted(awaited, "row")} that you drew.`)
      : html("a", { href: "#lookups-panel" }, "Draw some rows, and add their outcomes."),
  ];
  const [first, ...others] = evaluation?.verdict.split(/(?<=[\d%]\)\.) /) ?? [unscored];
  return [
    html("p", { class: "lead" }, first),
    others.length > 0 && html("p", { class: "prose" }, others.join(" ")),
    !calibrated &&
      html(
        "p",
        { class: "hint" },
        badge("uncalibrated", "warning"),
        " The probabilities rest on opinions alone, or on too few taught outcomes. They rank the rows, but are not true chances.",
      ),
  ];
}

const scoreCell = (name, found) => estimate(found, (value) => formatScore(name, value));

function scores({ rows, scores, rivals, classes }, metrics, names) {
  const line = ([name, { title }]) => [
    capitalised(title),
    scoreCell(name, scores[name]),
    ...rivals.map((rival) => formatScore(name, rival.scores[name])),
  ];
  const classLine = (name, place) => {
    const { rows, decided, recall, precision } = classes[name];
    return [html("span", { class: "whole" }, swatch(place), name), count(rows), estimate(recall), count(decided), estimate(precision)];
  };
  return [
    muted(`On ${counted(rows, "row")} that the model never learned from. Beside each score is its 95% interval.`),
    table("The scores", ["Score", "The model", ...rivals.map(({ title }) => capitalised(title))], metrics.map(line)),
    table("The scores of each class", ["Class", "Truly", "Found (recall)", "Predicted", "Right (precision)"], names.map(classLine)),
    more("What the scores mean", metrics.map(([, { title, meaning }]) => muted(html("b", {}, `${capitalised(title)}. `), meaning))),
  ];
}

function curve({ curve, evaluation: { rivals, rows } }, metric, metrics) {
  const { title } = metrics[metric];
  const points = curve.map(({ answers, scores }) => [answers, scores[metric]]).filter(([, score]) => score !== null);
  if (!points.length) return muted(`The ${title} needs held-out outcomes of two classes.`);
  const [answers, latest] = points.at(-1);
  const levels = rivals.map(({ scores }) => scores[metric]);
  const format = (value) => (metric.endsWith("accuracy") ? percent(value) : value.toFixed(2));
  const across = { title: "Answers", ticks: ticksOver([0, answers], 1), format: count };
  const up = { title: `${capitalised(title)} on ${counted(rows, "held-out row")}`, ticks: ticksOver([...points.map(([, score]) => score), ...levels]), format };
  const label = `${up.title}, from ${format(points[0][1])} to ${format(latest)}`;
  return [
    chart({ label, across, up }, ({ line, guide, dot }) => [
      ...rivals.map(({ name }, place) => guide([[0, levels[place]], [across.ticks.at(-1), levels[place]]], name)),
      line(points),
      dot(points.at(-1), formatScore(metric, latest)),
    ]),
    lineLegend([["model", "the model"], ...rivals.map(({ name, title }) => [name, title])]),
  ];
}

function groupTable(column, groups, metrics, watched) {
  const lines = [
    ["Rows", ({ rows }) => count(rows)],
    [`Truly “${watched}”`, ({ rows, classes }) => percent(classes[watched].rows / rows)],
    [`Predicted “${watched}”`, ({ rows, classes }) => percent(classes[watched].decided / rows)],
    [`Recall of “${watched}”`, ({ classes }) => estimate(classes[watched].recall)],
    ["Accuracy of the commonest class", ({ commonest_accuracy }) => percent(commonest_accuracy, 1)],
    ...metrics.map(([name, { title }]) => [capitalised(title), ({ scores }) => scoreCell(name, scores[name])]),
  ];
  const headings = ["Figure", ...groups.map(({ name }) => name)];
  return table(`The scores by ${column}`, headings, lines.map(([title, cell]) => [title, ...groups.map(cell)]));
}
