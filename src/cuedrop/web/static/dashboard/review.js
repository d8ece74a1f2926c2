// The review queues: rows that the owner sees whole, and rules on.

import { request } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { follow, onButton, redraw } from "./live.js";
import { attempt, pin } from "./notices.js";
import { badge, muted, pager, percent, rowName, swatch } from "./parts.js";

const PAGE_SIZE = 5;
const LONG_VALUE = 60;
const QUEUES = {
  disputed: ["People gave these rows different answers. Your ruling replaces theirs in training.", "No disputed row is waiting."],
  doubted: ["The model would answer these rows differently, and the least likely answers come first. It may be the model that is wrong.", "The model doubts no answer."],
  ruled: ["You can change or withdraw any of your rulings.", "You have made no ruling."],
  settled: ["People gave these rows different answers, but the true outcome is known, so they need no ruling.", "No disputed row has a known outcome."],
};

/** Rulings take rows out of a queue and reorder the rest, so the pages that the owner has worked on keep their rows. */
export function followReview(classes) {
  let queue = "disputed";
  let listed = []; // The queue's rows, of which the first `kept` stay where they are.
  let kept = 0;
  let offset = 0;
  let cards = [];
  let explained = { rows: [] };
  let reordering; // The next page waits for the order that the latest ruling has made.

  const onPage = () => listed.slice(offset, offset + PAGE_SIZE);
  const isDrawn = () => String(cards.map(({ row }) => row)) === String(onPage());
  // Nothing moves while the owner works here, so that no click lands on another row.
  const isInUse = () => cards.length > 0 && byId("review").matches(":hover, :focus-within");
  const keepPage = () => (kept = Math.max(kept, offset + PAGE_SIZE));
  const path = (reasons) => (onPage().length ? `review?queue=${queue}&reasons=${reasons}&row=${onPage().join("&row=")}` : null);

  const refreshOrder = follow(() => `review/order?queue=${queue}`, receiveOrder);
  const refreshCards = follow(() => path(false), receiveCards, () => !isInUse());
  // The reasons need a model, so the rows do not wait for them.
  const refreshReasons = follow(() => path(true), receiveReasons);

  function receiveOrder(rows) {
    if (isInUse()) keepPage();
    listed = [...new Set([...listed.slice(0, kept), ...rows])];
    if (offset >= listed.length) offset = 0;
    if (!listed.length) cards = [];
    if (isDrawn()) draw();
    else fetchPage();
  }

  function receiveCards({ rows }) {
    if (isDrawn() && isInUse()) return false;
    const withdrawn = onPage().filter((row) => !rows.some((one) => one.row === row));
    cards = withdrawn.length ? [] : rows;
    if (!withdrawn.length) return draw();
    listed = listed.filter((row) => !withdrawn.includes(row));
    receiveOrder(listed);
  }

  function receiveReasons(fresh) {
    explained = fresh;
    if (cards.length) draw();
  }

  function fetchPage() {
    refreshReasons();
    return refreshCards();
  }

  function draw() {
    if (!isDrawn()) return;
    const [about, empty] = QUEUES[queue];
    const position = pager({ offset, shown: cards.length, total: listed.length, size: PAGE_SIZE });
    redraw("review", cards.length ? [muted(about), ...cards.map((row) => card(row, classes, explained)), position] : muted(empty));
  }

  async function rule(row, label) {
    keepPage();
    const { ruling } = await request("owner/rule", { body: { row, label } });
    Object.assign(cards.find((one) => one.row === row) ?? {}, { ruling });
    if (cards.length) draw();
    reordering = refreshOrder();
  }

  /** The cards may be out of date, as when a row's outcome has just come. */
  function refuse(reason) {
    pin(`The ruling was not saved. ${reason}`);
    cards = [];
    fetchPage();
  }

  byId("queues").onchange = ({ target }) => {
    [queue, listed, kept, offset, cards] = [target.value, [], 0, 0, []];
    redraw("review");
    fetchPage(); // With no rows, this only drops the replies that are on their way.
    refreshOrder();
  };
  onButton("review", async ({ dataset }) => {
    if (dataset.row) {
      return attempt(() => rule(Number(dataset.row), dataset.label ?? null), refuse);
    }
    keepPage();
    await reordering;
    offset = Number(dataset.offset);
    await fetchPage();
    byId("review-panel").scrollIntoView();
  });
}

function card(item, classes, explained) {
  const { row, values, opinions, ruling, outcome, doubt } = item;
  const value = ([name, text]) => html("div", { class: text.length > LONG_VALUE ? "long" : "" }, html("dt", {}, name), html("dd", {}, text || "–"));
  const choice = (label, place) => html("button", { "data-row": row, "data-label": label, "aria-pressed": label === ruling }, swatch(place), label);
  const withdraw = html("button", { class: "quiet withdraw", "data-row": row, "aria-disabled": ruling === null }, "Withdraw");
  return html(
    "article",
    { class: "case", "data-key": row },
    html("h3", {}, rowName(item), ruling !== null && [" ", badge(`ruled: ${ruling}`)]),
    html("dl", { class: "values" }, Object.entries(values).map(value)),
    html("ul", {}, opinions.map((opinion) => describeOpinion(opinion, Object.keys(values))), doubt && describeDoubt(doubt)),
    outcome === null
      ? html("div", { class: "controls", role: "group", "aria-label": `Your ruling on ${rowName(item)}` }, "Your ruling", classes.map(choice), withdraw)
      : html("p", { class: "controls" }, describeOutcome(item), ruling !== null && withdraw),
    html("p", { class: "reasons" }, describeReasons(row, explained)),
  );
}

function describeOutcome({ outcome, ruling }) {
  return html("b", {}, `The true outcome is “${outcome}”${ruling === null ? "" : ", which counts instead of your ruling"}.`);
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
