// The review queues: rows that the owner sees whole, and rules on.

import { reportTrouble, request } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { attempt, follow, onButton, redraw } from "./live.js";
import { badge, muted, pager, percent, rowName, swatch } from "./parts.js";

const PAGE_SIZE = 5;
const LONG_VALUE = 60;
const QUEUES = {
  disputed: ["People gave these rows different answers. Your ruling replaces theirs in training.", "No disputed row is waiting."],
  doubted: ["The model would answer these rows differently, and the least likely answers come first. It may be the model that is wrong.", "The model doubts no answer."],
  ruled: ["You can change or withdraw any of your rulings.", "You have made no ruling."],
};

export function followReview(classes) {
  let queue = "disputed";
  let offset = 0;
  let page;
  let explained = { rows: [] };
  let isExplaining = false;

  const isInQueue = ({ ruling }) => (ruling !== null) === (page.queue === "ruled");
  // A row stays where it is while the owner works here, so that no click lands on another row.
  const isInUse = () => page?.rows.length > 0 && byId("review").matches(":hover, :focus-within");
  const path = () => `review?queue=${queue}&limit=${PAGE_SIZE}&offset=${offset}`;
  const refresh = follow(path, receive, () => !isInUse());

  function receive(fresh) {
    if (!fresh.rows.length && offset > 0) return turnTo(0);
    if (page?.queue === queue && isInUse()) return false;
    page = { ...fresh, queue };
    draw();
    if (page.rows.length) attempt(explain);
  }

  /** The reasons need a model, so the rows do not wait for them. One request is out at a time. */
  async function explain() {
    if (isExplaining) return;
    const asked = page;
    isExplaining = true;
    explained = await request(`owner/${path()}&reasons=true`).finally(() => (isExplaining = false));
    if (page.queue) draw();
    if (page !== asked) await explain();
  }

  function draw() {
    const { rows, total } = page;
    const [about, empty] = QUEUES[page.queue];
    const next = page.offset + rows.filter(isInQueue).length;
    const position = pager({ offset: page.offset, shown: rows.length, total, size: PAGE_SIZE, next });
    redraw("review", rows.length ? [muted(about), ...rows.map((row) => card(row, classes, explained)), position] : muted(empty));
  }

  function turnTo(wanted) {
    offset = wanted;
    if (page) page.queue = undefined;
    return refresh();
  }

  async function rule(row, label) {
    reportTrouble("");
    const { ruling } = await request("owner/rule", { body: { row, label } });
    Object.assign(page.rows.find((one) => one.row === row) ?? {}, { ruling });
    if (page.queue) draw();
  }

  byId("queues").onchange = ({ target }) => {
    queue = target.value;
    redraw("review");
    turnTo(0);
  };
  onButton("review", async ({ dataset }) => {
    if (dataset.row) {
      const label = dataset.label ?? null;
      return attempt(() => rule(Number(dataset.row), label), (reason) => reportTrouble(`The ruling was not saved. ${reason}`));
    }
    await turnTo(Number(dataset.offset));
    byId("review-panel").scrollIntoView();
  });
}

function card(item, classes, explained) {
  const { row, values, opinions, ruling, has_outcome, doubt } = item;
  const value = ([name, text]) => html("div", { class: text.length > LONG_VALUE ? "long" : "" }, html("dt", {}, name), html("dd", {}, text || "–"));
  const choice = (label, place) => html("button", { "data-row": row, "data-label": label, "aria-pressed": label === ruling }, swatch(place), label);
  const withdraw = html("button", { class: "quiet withdraw", "data-row": row, "aria-disabled": ruling === null }, "Withdraw");
  return html(
    "article",
    { class: "case", "data-key": row },
    html("h3", {}, rowName(item), ruling !== null && [" ", badge(`ruled: ${ruling}`)], has_outcome && [" ", badge("its outcome is known")]),
    html("dl", { class: "values" }, Object.entries(values).map(value)),
    html("ul", {}, opinions.map((opinion) => describeOpinion(opinion, Object.keys(values))), doubt && describeDoubt(doubt)),
    html("div", { class: "controls", role: "group", "aria-label": `Your ruling on ${rowName(item)}` }, "Your ruling", classes.map(choice), withdraw),
    html("p", { class: "reasons" }, describeReasons(row, explained)),
  );
}

function describeReasons(row, { rows, why_no_reasons }) {
  const found = rows.find((one) => one.row === row);
  if (why_no_reasons || !found) return html("span", { class: "muted" }, why_no_reasons ?? "Working out the model's reasons…");
  return [html("b", {}, "The model's reasons"), ` for “${found.prediction}”: ${found.reasons.join("; ") || "none stands out"}.`];
}

function describeOpinion({ annotator, label, hidden }, columns) {
  const seen = columns.filter((name) => !hidden.includes(name));
  const view = seen.length < hidden.length ? `seeing only ${seen.join(", ")}` : `without seeing ${hidden.join(", ")}`;
  return html("li", {}, html("b", {}, annotator), ` said “${label}”`, html("span", { class: "muted" }, hidden.length ? `, ${view}` : ", seeing it all"));
}

function describeDoubt({ label, probability, instead, calibrated }) {
  const words = ` would say “${instead}”, and gives “${label}” a probability of ${percent(probability, probability < 0.1 ? 1 : 0)} `;
  return html("li", {}, html("b", {}, "The model"), words, !calibrated && badge("uncalibrated", "warning"));
}
