// Saying what is saved, what is waiting, and what was refused.

import { byId, fill, html } from "../shared/dom.js";
import { describe } from "./changes.js";
import { whenChanged, write } from "./redraw.js";

const MOST_LISTED = 3;

export function drawNotices(work) {
  const { waiting, refused } = work.outbox;
  write("status", status(work, waiting, refused));
  byId("status").classList.toggle("waiting", waiting.length > 0 || work.phase === "revealing");
  const trouble = describeTrouble(work, waiting);
  whenChanged("trouble", [trouble, refused.map(({ id }) => id), hasRoom(work)], () =>
    fill("trouble", trouble && html("p", {}, trouble), refused.map((change) => refusal(change, work))),
  );
}

function status({ outcome, outbox, phase }, waiting, refused) {
  if (waiting.length > 0) {
    const more = waiting.length > MOST_LISTED ? `${waiting.length - MOST_LISTED} earlier, then ` : "";
    return `Waiting to be sent: ${more}${waiting.slice(-MOST_LISTED).map(describe).join(", ")}.`;
  }
  if (phase === "revealing") return "Waiting for the hidden values. You can answer without them.";
  if (outbox.draftText !== undefined) return "";
  return outcome && !refused.some(({ body }) => body.id === outcome.id) ? outcome.text : "";
}

function describeTrouble({ courier, outbox, canUndo }, waiting) {
  if (!courier.trouble) return "";
  const keeping = outbox.isDurable ? "Your work is kept in this browser." : "Keep this page open.";
  const parts = [
    courier.trouble.message,
    waiting.length > 0 && keeping,
    waiting.length > 0 && canUndo && "You can still undo it.",
    courier.trouble.status !== 401 && "Trying again…",
  ];
  return parts.filter(Boolean).join(" ");
}

const hasRoom = ({ session: { progress } }) => progress.budget === null || progress.answered < progress.budget;

function refusal(change, work) {
  const { label, note, cues } = change.body;
  const canOverrule = change.code === "budget" ? hasRoom(work) : !["not-found", "row-full"].includes(change.code);
  const again = change.code === "budget" ? "Save it now" : `Use “${label}” instead`;
  const remedy = canOverrule && (label ? again : note && "Add this to the note");
  return html(
    "div",
    {},
    html("p", {}, `Not saved: ${describe(change)}. ${change.reason}`),
    note && html("blockquote", {}, note),
    remedy && html("button", { onclick: () => work.overrule(change) }, remedy),
    cues && html("button", { onclick: () => work.openInterview(change) }, "Open these cues"),
    html("button", { onclick: () => work.dismiss(change) }, "Dismiss"),
  );
}
