// The dialog of an annotator's earlier answers.

import { insist } from "../shared/api.js";
import { byId, fill, html, show } from "../shared/dom.js";

const PAGE = 30;
const PREVIEWED_VALUES = 6;

export async function openHistory(onChoose) {
  fill("history-list");
  await addPage(onChoose);
  const count = byId("history-list").children.length;
  fill("history-hint", count ? "The latest first. Choose one to change it." : "None yet.");
  byId("more-history").onclick = () => addPage(onChoose);
  byId("close-history").onclick = () => byId("history").close();
  byId("history").showModal();
  byId("history-list").querySelector("button")?.focus();
}

async function addPage(onChoose) {
  const list = byId("history-list");
  show("more-history", false);
  const cards = await insist(`history?limit=${PAGE}&offset=${list.children.length}`);
  list.append(...cards.map((card) => entry(card, onChoose)));
  show("more-history", cards.length === PAGE);
}

function entry(card, onChoose) {
  const values = card.columns
    .filter(({ name }) => !card.hidden.includes(name))
    .slice(0, PREVIEWED_VALUES)
    .map(({ name }) => `${name}: ${card.display[name] || "missing"}`);
  const choose = () => {
    byId("history").close();
    onChoose(card);
  };
  const parts = [html("b", {}, card.label ?? "(skipped)"), html("span", { class: "muted" }, values.join(" · "))];
  return html("li", {}, html("button", { onclick: choose }, parts));
}
