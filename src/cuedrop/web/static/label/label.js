// The labelling page: what each key and button does.

import { Refusal, insist, openSession, reportTrouble } from "../shared/api.js";
import { CLASS_KEYS, drawCard, drawDone, drawNote, drawProgress, drawSession } from "./card.js";
import { byId, fill, show } from "../shared/dom.js";
import { openHistory } from "./history.js";
import { Outbox } from "./outbox.js";

const ACTION_KEYS = { m: "reveal", s: "skip", n: "add-note", u: "undo", h: "open-history", escape: "back" };

let outbox, card, shownAt;

/** Run one action at a time: a key pressed meanwhile must not answer a row that is not yet seen. */
async function act(action) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  try {
    await action().catch(recoverFromConflict);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reportTrouble(error.message);
  } finally {
    document.body.ariaBusy = "false";
  }
}

async function recoverFromConflict(error) {
  if (error.code !== "conflict") throw error;
  await next();
  reportTrouble(`Not saved. ${error.message}`);
}

function present(turn) {
  if (turn.id !== card?.id) {
    shownAt = performance.now();
    drawNote(outbox.draft(turn.id) ?? turn.note);
    scrollTo(0, 0);
  }
  card = turn;
  if (turn.progress) drawProgress(turn.progress);
  drawCard(turn);
}

async function next() {
  try {
    present(await insist("ask", {}));
  } catch (error) {
    if (!["budget", "pool"].includes(error.code)) throw error;
    card = null;
    drawProgress((await insist("session")).progress);
    drawDone(error.message);
  }
}

async function saveNote() {
  const note = byId("note").value;
  if (card && note.trim() !== card.note) card = await outbox.send("note", { id: card.id, note });
}

async function answer(label) {
  const { id } = card;
  if (card.status === "answered") {
    await saveNote();
    await outbox.send("revise", { id, label });
  } else {
    const seconds = Math.round(performance.now() - shownAt) / 1000;
    await outbox.send("tell", { id, label, seconds, note: byId("note").value });
  }
  fill("status", `Saved “${label}”.`);
  await next();
}

async function skip() {
  await outbox.send("skip", { id: card.id, note: byId("note").value });
  fill("status", "Skipped.");
  await next();
}

async function reveal() {
  present(await insist("reveal", { id: card.id }));
  fill("status", "Showing more. That is recorded with your answer.");
}

async function reopen({ id, label }) {
  await saveNote();
  present(await insist("retract", { id }));
  fill("status", label === null ? "Took back your skip." : `Took back “${label}”.`);
}

async function undo() {
  const [latest] = await insist("history?limit=1");
  if (latest) await reopen(latest);
}

async function browse() {
  await saveNote();
  await openHistory((earlier) => act(async () => (earlier.label === null ? reopen(earlier) : present(earlier))));
}

async function goOn() {
  await saveNote();
  await next();
}

function writeNote() {
  show("note-field", true);
  byId("note").focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || byId("history").open) return;
  const key = event.key.toLowerCase();
  if (event.target === byId("note")) {
    if (key !== "escape") return;
    byId("card").focus();
    act(saveNote);
    return;
  }
  const button = Object.hasOwn(ACTION_KEYS, key)
    ? byId(ACTION_KEYS[key])
    : byId("classes").children[CLASS_KEYS.indexOf(key)];
  if (button && !button.closest("[hidden]")) {
    event.preventDefault();
    button.click();
  }
}

const actions = { reveal, skip, undo, back: goOn, "open-history": browse };
for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => act(action);
byId("add-note").onclick = writeNote;
byId("note").oninput = () => outbox.keepDraft(card.id, byId("note").value);
document.addEventListener("keydown", onKey);
// The second click of a double click would answer the next row.
document.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);

act(async () => {
  const session = await openSession(new URLSearchParams(location.search).get("as"));
  drawSession(session, (label) => card && act(() => answer(label)));
  outbox = new Outbox(session);
  await outbox.sendLeftOver();
  await next();
});
