// Drawing the buttons, the note and the progress.

import { byId, fill, html, show } from "../shared/dom.js";
import { isDecided } from "./changes.js";
import { classKeys } from "./keys.js";
import { whenChanged, write } from "./redraw.js";

const RATINGS = ["Guessing", "Unsure", "Fairly sure", "Sure", "Certain"];

export function buildControls({ classes }) {
  const names = classes.map(({ name }) => name);
  const keys = classKeys(names);
  fill("classes", classes.map(({ name, meaning }, place) => choice(name, name, keys[place], meaning)));
  fill("ratings", RATINGS.map((words, place) => choice(place + 1, words, String(place + 1))));
  const explained = classes.filter(({ meaning }) => meaning);
  fill("meanings", explained.map(({ name, meaning }) => html("div", {}, html("dt", {}, name), html("dd", {}, meaning))));
}

function choice(value, name, key, meaning) {
  return html(
    "button",
    { value, ...(key && { "aria-keyshortcuts": key.toUpperCase() }) },
    html("span", {}, name),
    key && html("kbd", { "aria-hidden": true }, key.toUpperCase()),
    meaning && html("small", {}, meaning),
  );
}

export function drawControls(work) {
  const { card, phase } = work;
  const isRating = phase === "rating";
  const isEarlier = Boolean(card) && isDecided(card) && phase === "deciding";
  show("choices", card);
  offer("classes", !isRating);
  show("rating", isRating);
  drawChoices("classes", card?.label, work.canAnswer());
  drawChoices("ratings", String(card?.confidence), work.canRate());

  show("back", isEarlier || isRating);
  write("back-text", isRating ? "No rating" : "Keep it and go on");
  show("skip", !isEarlier && !isRating);
  offer("skip", card);
  offer("reveal", card?.can_reveal && (card.status !== "answered" || phase === "leaving"));
  offer("add-note", card || work.history.length > 0);
  byId("undo").disabled = !work.canUndo;
  offer("undo", card || work.canUndo);
  for (const id of ["skip", "reveal"]) byId(id).ariaDisabled = !work.canDecide() || phase === "leaving";

  offer("open-history", !work.needsConsent);
  offer("open-interview", !work.needsConsent);

  drawNote(work);
  drawProgress(work.session.progress);
}

/** What is not on offer keeps its room, so that no other button moves. */
function offer(id, isOffered) {
  byId(id).classList.toggle("absent", !isOffered);
}

function drawChoices(id, chosen, isEnabled) {
  for (const button of byId(id).children) {
    button.ariaCurrent = button.value === chosen;
    button.ariaDisabled = !isEnabled;
  }
}

function drawNote({ card, outbox }) {
  const text = outbox.draftText ?? card?.note ?? "";
  if (byId("note").value !== text) byId("note").value = text;
  whenChanged("note", card?.id, () => write("note-cut", ""));
  show("note-field", card && (text || byId("note-field").contains(document.activeElement)));
}

/** The browser is about to put `inserted` into the note, and would cut it without a word. */
export function warnOfCut(inserted) {
  const { value, selectionStart, selectionEnd, maxLength } = byId("note");
  const kept = value.length - (selectionEnd - selectionStart);
  const lost = kept + inserted.replaceAll("\r\n", "\n").length - maxLength;
  const [most, rest] = [maxLength, lost].map((count) => count.toLocaleString("en"));
  write("note-cut", lost > 0 ? `A note holds ${most} characters. The last ${rest} of what you added did not fit.` : "");
}

function drawProgress({ answered, budget }) {
  write("count", budget ? `${answered} of ${budget}` : `${answered} answered`);
  Object.assign(byId("progress"), { max: budget ?? 1, value: answered, hidden: !budget });
}
