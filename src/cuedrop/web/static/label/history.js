// The dialog of an annotator's earlier answers.

import { byId, fill, html, show } from "../shared/dom.js";
import { whenChanged, write } from "./redraw.js";

const PREVIEWED_VALUES = 6;

export function openHistory(work) {
  byId("history").showModal();
  work.loadHistory();
  byId("history-list").querySelector("button")?.focus();
}

export function drawHistory(work) {
  if (!byId("history").open) return;
  const cards = work.history;
  const waiting = work.outbox.waiting.map(({ body }) => body.id);
  write("history-hint", cards.length ? "The latest first. Choose one to look at it or change it." : "None yet.");
  show("more-history", work.errands.hasMoreHistory);
  whenChanged("history", [cards, waiting], () => {
    const focused = document.activeElement.dataset.query;
    fill("history-list", cards.map((card) => entry(card, waiting.includes(card.id), work)));
    if (focused) byId("history-list").querySelector(`[data-query="${focused}"]`)?.focus();
  });
}

function entry(card, isWaiting, work) {
  const values = card.columns
    .filter(({ name }) => !card.hidden.includes(name))
    .slice(0, PREVIEWED_VALUES)
    .map(({ name }) => `${name}: ${card.display[name] || "missing"}`);
  const marks = [card.note && "note", isWaiting && "waiting"].filter(Boolean);
  const choose = () => {
    byId("history").close();
    work.open(card.id);
  };
  const parts = [
    html("span", { class: "number" }, `${card.practice ? "Practice" : "Row"} ${card.number}`),
    html("span", {}, html("b", {}, card.label ?? "(skipped)"), marks.flatMap((text) => [" ", html("mark", {}, text)])),
    html("time", { datetime: card.changed_at }, spellTime(new Date(card.changed_at))),
    html("span", { class: "preview" }, values.join(" · ")),
  ];
  return html("li", {}, html("button", { "data-query": card.id, onclick: choose }, parts.flatMap((part) => [part, " "])));
}

function spellTime(time) {
  const day = time.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  return time.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}
