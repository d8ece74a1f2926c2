// Drawing the row on screen, or the reason that there is none.

import { byId, fill, html, show } from "../shared/dom.js";
import { whenChanged, write } from "./redraw.js";

const MOST_IN_PLACE = 8; // In a wider table, the shown values would be lost among the hidden ones.
const LONG_TEXT = 60;
const LONG_WORD = 11;

export function drawCard(work) {
  const { card, session } = work;
  const { stop } = work.screen;
  show("card", card);
  show("consent", !card && stop?.code === "consent");
  show("done", !card && stop && stop.code !== "consent");
  if (card) drawRow(work);
  else if (stop) drawStop(stop, session);
  whenChanged("place", [card?.id, !card && stop?.code, work.isInterviewing], bringIntoView);
}

function drawRow(work) {
  const { card, session } = work;
  write("card-heading", heading(work));
  write("row-number", card.practice ? "" : `Row ${card.number}`);
  show("practice", card.practice);
  write("practice", `Practice row ${card.number} of ${session.practice}. Your answer to it does not count.`);
  show("why", card.hidden.length > 0);
  byId("card").dataset.query = card.id;
  whenChanged("attributes", [card.id, card.asked_at, card.hidden], () => drawAttributes(card));
}

function heading({ card, phase, skipMustStand }) {
  if (card.status === "answered") return `You answered “${card.label}”.${phase === "deciding" ? " Change it?" : ""}`;
  if (card.status !== "skipped") return "How would you judge this one?";
  if (phase !== "deciding") return "You skipped this one.";
  return `You skipped this one. ${skipMustStand ? "All your answers are in, so the skip stands." : "Answer it now?"}`;
}

function drawAttributes(card) {
  const isWide = card.columns.length > MOST_IN_PLACE;
  const apart = card.columns.filter(({ name }) => isWide && card.hidden.includes(name));
  const inPlace = card.columns.filter((column) => !apart.includes(column));
  const list = (kind, columns) => html("dl", { class: kind }, columns.map((column) => attribute(card, column)));
  fill(
    "attributes",
    list(isWide ? "values many" : "values", inPlace),
    apart.length > 0 && [html("h3", {}, `Hidden (${apart.length})`), list("names", apart)],
  );
}

function attribute(card, { name, description, unit }) {
  const breakable = name.split(/(?<=_)/).flatMap((part, place) => (place ? [html("wbr"), part] : part));
  const term = html("dt", {}, breakable, description && html("small", {}, description));
  const room = card.hidden.includes(name) ? "" : roomFor(name, card.display[name]);
  return html("div", { class: room }, term, html("dd", { dir: "auto" }, value(card, name, unit)));
}

function roomFor(name, text) {
  if (text.length > LONG_TEXT) return "long";
  const words = [...text.split(/(?<!\d)\s|\s(?!\d)/), ...name.split(/[\s_]/)]; // "1 000 000" is one.
  return words.some((word) => word.length > LONG_WORD) ? "broad" : "";
}

function value(card, name, unit) {
  if (card.hidden.includes(name)) return html("span", { class: "withheld" }, "hidden");
  if (card.shown[name] === null) return html("span", { class: "missing" }, "missing");
  return [card.display[name], unit && html("span", { class: "unit" }, ` ${unit}`)];
}

function drawStop({ code, message }, { consent, rows_with_others: held }) {
  if (code === "consent") return write("consent-text", consent);
  const rows = held === 1 ? "The last row is" : `The last ${held} rows are`;
  const [title, reason] =
    code === "pool" && held > 0
      ? ["Nothing to label right now", `${rows} with other people. If one comes back, it will appear here.`]
      : ["All done. Thank you.", `${message} You can close this page. If it stays open and there is more for you to do, it will appear here.`];
  write("done-heading", title);
  write("done-reason", reason);
}

function bringIntoView() {
  scrollTo(0, 0);
  // The focus leaves the button that was pressed, so that Enter cannot repeat the last answer.
  document.querySelector(".stage > section:not([hidden])")?.focus({ preventScroll: true });
}
