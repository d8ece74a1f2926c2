// A project's trial: its progress and needs while it runs, and then its verdict, its arms and its report.

import { request } from "../shared/api.js";
import { byId, html, show } from "../shared/dom.js";
import { chart, lineLegend, ticksOver } from "./charts.js";
import { download } from "./downloads.js";
import { follow, onButton, redraw, refreshAll } from "./live.js";
import { attempt } from "./notices.js";
import { badge, bar, capitalised, classColour, count, counted, legend, muted, table, warning } from "./parts.js";

export function followTrial() {
  let exists = true;
  const refresh = follow(
    () => "trial",
    (trial) => (exists = trial !== null) && drawTrial(trial),
    () => exists,
  );
  onButton("trial", ({ dataset: { arm, key } }) =>
    attempt(async () => {
      if (key === "abandon") return abandon();
      if (arm === undefined) return download("trial/report.html");
      await request("owner/trial/go-on", { body: { arm } });
      await refresh();
    }),
  );
}

async function abandon() {
  if (!confirm("Abandon the trial? Its answers stay, but its arms will never be compared. This cannot be undone.")) return;
  await request("owner/trial/abandon", { body: {} });
  await refreshAll();
}

function drawTrial(trial) {
  const names = trial.result.plan.arms.map(({ name }) => name);
  redraw(
    "trial",
    html("h2", { id: "trial-heading" }, `The trial: ${names.join(" against ")}`),
    ...trial.sentences.map((sentence) => (trial.needs.includes(sentence) ? warning(sentence) : html("p", {}, sentence))),
    trial.verdict === "running" && progress(trial),
    trial.result.arms.length > 0 && findings(trial, names),
  );
  byId("trial").setAttribute("aria-labelledby", "trial-heading");
  show("trial", true);
}

const mainScore = ({ score, result }) => `The main score is the ${score} on ${counted(result.outcomes, "held-out row")}.`;

function progress(trial) {
  const { answers, plan } = trial.result;
  const button = html("button", { "data-key": "abandon" }, "Abandon the trial");
  return [bar(answers / plan.answers), muted(mainScore(trial)), html("p", { class: "controls" }, button)];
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
  const rivals = result.rivals.map(({ name, title, scores }) => ({ name, title, level: scores[result.plan.score] }));
  const rivalLines = rivals.map(({ title, level }) => [capitalised(title), format(level), ...Array(4).fill("")]);
  const drawn = rivals.filter(({ name }) => name.endsWith("_alone"));
  const choice = (name) =>
    going_on_with.includes(name) ? badge(`Going on with ${name}`) : html("button", { "data-arm": name }, `Go on with ${name}`);
  const drawing = html(
    "div",
    {},
    curves(result.arms, drawn, capitalised(score), (value) => format(value, 0)),
    legend(names),
    drawn.length > 0 && lineLegend(drawn.map(({ name, title }) => [name, title])),
  );
  return [
    html("div", { class: "finding" }, drawing, table("The trial's arms", headings, [...result.arms.map(line), ...rivalLines], names)),
    muted(`${mainScore({ score, result })} An arm's score is its mean along the later part of its curve.`),
    html("p", { class: "controls" }, html("button", {}, "Download the trial's report"), names.map(choice)),
  ];
}

function curves(arms, rivals, title, format) {
  const levels = rivals.map(({ level }) => level);
  const points = arms.flatMap(({ curve }) => curve);
  const across = { title: "Answers in the arm", ticks: ticksOver(points.map(({ answers }) => answers), 1), format: count };
  const up = { title, ticks: ticksOver([...points.map(({ score }) => score), ...levels]), format };
  return chart({ label: `${title} of each arm, as its answers came in`, across, up }, ({ line, guide }) => [
    ...rivals.map(({ name, level }) => guide([[0, level], [across.ticks.at(-1), level]], name)),
    ...arms.map(({ curve }, place) => {
      const drawn = line(curve.map(({ answers, score }) => [answers, score]));
      drawn.style.stroke = classColour(place);
      return drawn;
    }),
  ]);
}
