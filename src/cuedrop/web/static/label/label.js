// The labelling page: it joins keys and buttons to the work (work.js), and draws the work's state.

import { openSession, reportTrouble, request } from "../shared/api.js";
import { byId, fill, show } from "../shared/dom.js";
import { drawCard } from "./card.js";
import { buildControls, drawControls, warnOfCut } from "./controls.js";
import { fitControls, fitGuidelines, shortenGuidelines } from "./fitting.js";
import { drawHistory, openHistory } from "./history.js";
import { drawInterview, filterAttributes, onInterviewKey, saveInterview } from "./interview/form.js";
import { keyOf } from "./keys.js";
import { drawNotices } from "./notices.js";
import { whenChanged } from "./redraw.js";
import { Work } from "./work.js";

const LOOK_AGAIN_MS = 4_000;
const OTHER_TAB_MS = 2_000; // A tab sends its own changes, unless it is closed before it can.

const session = await openSession(new URLSearchParams(location.search).get("as"));
const work = new Work(session, draw);

function draw() {
  drawInterview(work);
  drawCard(work);
  drawControls(work);
  drawNotices(work);
  drawHistory(work);
  whenChanged("fit", [Boolean(work.card), work.isInterviewing], fitControls);
  whenChanged("guidelines", work.card?.id, () => fitGuidelines(work));
  document.body.ariaBusy = work.isBusy;
}

function drawSession({ title, guidelines, progress, is_owner, keeps_owner }) {
  document.title = `${title} · cuedrop`;
  fill("title", title);
  fill("who", `${progress.annotator} ·`);
  fill("guidelines-text", guidelines);
  fill("trying-text", `This is the link of ${progress.annotator}, and answers given here count as theirs.`);
  show("dashboard", is_owner);
  show("trying", keeps_owner && !is_owner);
}

function writeNote() {
  if (!work.card) work.open(work.history[0].id);
  show("note-field", true);
  byId("note").focus();
  work.startNote(); // A window that is not in front gets no focus or blur events.
}

function leaveNote() {
  byId("card").focus({ preventScroll: true });
  work.endNote();
}

async function forgetOwner() {
  try {
    await request("forget-owner", { body: {} });
    new BroadcastChannel("owner-signed-out").postMessage(null); // Any open dashboard clears itself.
    show("trying", false);
  } catch (error) {
    reportTrouble(`${error.message} The owner is still signed in.`);
  }
}

// Each is given the button and the time at which it was pressed.
const ACTIONS = {
  classes: (button, at) => work.answer(button.value, at),
  ratings: (button, at) => work.rate(Number(button.value), at),
  skip: (_, at) => work.skip(at),
  reveal: (_, at) => work.reveal(at),
  undo: () => work.undo(),
  back: () => work.goOn(),
  agree: () => work.consent(),
  "open-interview": () => work.openInterview(),
  "save-interview": () => saveInterview(work),
  "leave-interview": () => work.leaveInterview(),
  "add-note": writeNote,
  "end-note": leaveNote,
  "open-history": () => openHistory(work),
  "more-history": () => work.loadHistory({ more: true }),
  "close-history": () => byId("history").close(),
  "read-guidelines": () => shortenGuidelines(false),
  "forget-owner": forgetOwner,
};

function press(button, event) {
  ACTIONS[button.id || button.parentElement?.id]?.(button, event.timeStamp);
}

function onKey(event) {
  if (work.isInterviewing) return onInterviewKey(event, work);
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("history").open) return;
  if (event.target === byId("note")) {
    if (event.key === "Escape") leaveNote();
    return;
  }
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (one) => one.ariaKeyShortcuts.toLowerCase() === keyOf(event) && !one.closest("[hidden], .absent"),
  );
  if (!button || event.repeat) return;
  event.preventDefault();
  press(button, event);
}

function onClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  if (document.activeElement === byId("note")) leaveNote();
  press(button, event);
}

function onNoteBlur() {
  // Going to another window also blurs the note, but the typing will go on when they are back.
  if (document.activeElement !== byId("note")) work.endNote();
}

/** A page that is out of sight takes no row, since that would keep it from other people. */
function lookAgain() {
  if (!document.hidden) work.lookAgain();
}

setInterval(lookAgain, LOOK_AGAIN_MS);
document.addEventListener("visibilitychange", lookAgain);
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
// The second click of a double click would land on whatever the first one brought up.
document.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
// The note stays open until a click has landed, since closing it may move the button.
byId("controls").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
byId("note").addEventListener("focus", () => work.startNote());
byId("note").addEventListener("beforeinput", (event) => warnOfCut(event.data ?? ""));
byId("note").addEventListener("input", () => work.typeNote(byId("note").value));
byId("note").addEventListener("blur", onNoteBlur);
byId("filter").addEventListener("input", () => filterAttributes(byId("filter").value));
addEventListener("online", () => work.courier.wake());
addEventListener("storage", () => {
  draw();
  setTimeout(() => work.courier.wake(), OTHER_TAB_MS);
});
addEventListener("beforeunload", (event) => work.outbox.isDurable || event.preventDefault());

drawSession(session);
buildControls(session);
work.start();
