// Drawing the labelling page.

import { byId, fill, html, show } from "../shared/dom.js";

// Digits, then the letters that no action has.
export const CLASS_KEYS = [..."1234567890abcdefgijklopqrtvwxyz"];
const MOST_IN_ONE_COLUMN = 10;

export function drawSession(session, onAnswer) {
  document.title = `${session.title} · cuedrop`;
  fill("title", session.title);
  fill("who", `${session.progress.annotator} ·`);
  show("dashboard", session.is_owner);
  show("guidelines", session.guidelines);
  byId("guidelines").querySelector("p").textContent = session.guidelines;
  const button = ({ name, meaning }, place) => {
    const key = CLASS_KEYS[place];
    return html(
      "button",
      { value: name, "aria-keyshortcuts": key ?? "", onclick: () => onAnswer(name) },
      name,
      key && html("kbd", { "aria-hidden": true }, key.toUpperCase()),
      meaning && html("small", {}, meaning),
    );
  };
  fill("classes", session.classes.map(button));
}

export function drawProgress({ answered, skipped, budget }) {
  fill("count", budget ? `${answered} of ${budget}` : `${answered} answered`);
  Object.assign(byId("progress"), { max: budget ?? 1, value: answered, hidden: !budget });
  show("undo", answered + skipped > 0);
}

export function drawCard(card) {
  const isEarlier = card.status === "answered";
  drawState(card);
  fill("card-heading", isEarlier ? `You answered “${card.label}”. Change it?` : "How would you judge this one?");
  fill("attributes", card.columns.map((column) => attribute(card, column)));
  byId("attributes").classList.toggle("long", card.columns.length > MOST_IN_ONE_COLUMN);
  byId("attributes").style.setProperty("--rows", Math.ceil(card.columns.length / 2));
  byId("why").classList.toggle("unneeded", card.hidden.length === 0);
  for (const button of byId("classes").children) {
    button.setAttribute("aria-current", isEarlier && button.value === card.label);
  }
  if (isEarlier) show("undo", false);
  byId("card").dataset.query = card.id;
  byId("card").focus({ preventScroll: true }); // so that Enter cannot repeat the last answer
}

export function drawNote(text) {
  byId("note").value = text;
  show("note-field", text);
}

export function drawDone(reason) {
  drawState(null);
  drawNote("");
  fill("done-reason", `${reason} Your answers are saved, and you can close this page.`);
}

function drawState(card) {
  const isOpen = card && card.status !== "answered";
  for (const id of ["card", "classes", "add-note"]) show(id, card);
  show("done", !card);
  show("skip", isOpen);
  show("reveal", isOpen && card.can_reveal);
  show("back", card && !isOpen);
}

function attribute(card, { name, description, unit }) {
  const term = html("dt", {}, name, description && html("small", {}, description));
  return html("div", {}, term, html("dd", { dir: "auto" }, value(card, name, unit)));
}

function value(card, name, unit) {
  if (card.hidden.includes(name)) return html("span", { class: "withheld" }, "hidden");
  if (card.shown[name] === null) return html("span", { class: "missing" }, "missing");
  return [card.display[name], unit && html("span", { class: "unit" }, ` ${unit}`)];
}
