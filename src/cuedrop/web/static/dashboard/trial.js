// A project's trial: its progress while it runs, and then its verdict, its arms and its report.

import { request } from "../shared/api.js";
import { byId, html, show } from "../shared/dom.js";
import { chart, lineLegend, ticksOver } from "./charts.js";
import { download } from "./downloads.js";
import { follow, onButton, redraw } from "./live.js";
import { attempt } from "./notices.js";
import { badge, bar, capitalised, classColour, count, counted, legend, muted, table } from "./parts.js";

export function followTrial() {
  let exists = true;
  const refresh = follow(
    () => "trial",
    (trial) => (exists = trial !== null) && drawTrial(trial),
    () => exists,
  );
  onButton("trial", ({ dataset: { arm } }) =>
    attempt(async () => {
      if (arm === undefined) return download("trial/report.html");
      await request("owner/trial/go-on", { body: { arm } });
      await refresh();
    }),
  );
}

function drawTrial(trial) {
  const { plan, answers, outcomes } = trial.result;
  const names = plan.arms.map(({ name }) => name);
  redraw(
    "trial",
    html("h2", { id: "trial-heading" }, `The trial: ${names.join(" against ")}`),
    ...trial.sentences.map((sentence) => html("p", {}, sentence)),
    ...(trial.verdict === "running" ? [bar(answers / plan.answers)] : findings(trial, names)),
    muted(`The main score is the ${trial.score} on ${counted(outcomes, "held-out row")}.`),
  );
  byId("trial").setAttribute("aria-labelledby", "trial-heading");
  show("trial", true);
}

function findings({ result, score, factor, going_on_with }, names) {
  const format = (value, digits = 1) => (factor * value).toFixed(factor > 1 ? digits : digits + 2);
  const line = (arm) => [
    arm.name,
    format(arm.score),
    count(arm.answers),
    arm.seconds_per_answer?.toFixed(1) ?? "–",
    count(arm.reveals),
    count(arm.skips),
  ];
  const headings = ["Arm", capitalised(score), "Answers", "Seconds an answer", "Reveals", "Skips"];
  const rivals = [
    ["The interview alone", result.interview],
    ["Always the commonest class", result.commonest],
  ].flatMap(([name, value]) => (value === null ? [] : [[name, format(value), ...Array(4).fill("")]]));
  const choice = (name) =>
    going_on_with.includes(name) ? badge(`Going on with ${name}`) : html("button", { "data-arm": name }, `Go on with ${name}`);
  const drawing = html(
    "div",
    {},
    curves(result, capitalised(score), (value) => format(value, 0)),
    legend(names),
    result.interview !== null && lineLegend([["interview_alone", "the interview alone"]]),
  );
  return [
    html("div", { class: "finding" }, drawing, table("The trial's arms", headings, [...result.arms.map(line), ...rivals], names)),
    html("p", { class: "controls" }, html("button", {}, "Download the trial's report"), names.map(choice)),
  ];
}

function curves({ arms, interview }, title, format) {
  const levels = interview === null ? [] : [interview];
  const points = arms.flatMap(({ curve }) => curve);
  const across = { title: "Answers in the arm", ticks: ticksOver(points.map(({ answers }) => answers), 1), format: count };
  const up = { title, ticks: ticksOver([...points.map(({ score }) => score), ...levels]), format };
  return chart({ label: `${title} of each arm, as its answers came in`, across, up }, ({ line, guide }) => [
    ...levels.map((level) => guide([[0, level], [across.ticks.at(-1), level]], "interview_alone")),
    ...arms.map(({ curve }, place) => {
      const drawn = line(curve.map(({ answers, score }) => [answers, score]));
      drawn.style.stroke = classColour(place);
      return drawn;
    }),
  ]);
}
