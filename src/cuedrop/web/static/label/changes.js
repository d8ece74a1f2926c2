// What a person can do. A change holds the request that saves it, the card as it was, and
// what it makes of that card (`effect`). The request says what the person believed to be saved, so
// that the server can refuse to overwrite what another window has saved meanwhile.

export const isDecided = (card) => card.status === "answered" || card.status === "skipped";

/** An id alone is not enough: after a backup is restored, it can be given to another row. */
export const queryOf = ({ id, asked_at }) => ({ id, asked_at });

/** What an earlier release left in the browser has only the id. */
export const isSameQuery = (one, other) => one.id === other.id && (!one.asked_at || !other.asked_at || one.asked_at === other.asked_at);

const change = (route, card, body, effect) => ({ route, body: { ...queryOf(card), ...body }, card, effect });

const amended = (made, body, effect) => ({ ...made, body: { ...made.body, ...body }, effect: { ...made.effect, ...effect } });

function decision(route, card, body, status, label = null) {
  const at = new Date().toISOString();
  const made = { status, label, confidence: null, at, isWaiting: true };
  const decisions = status === "pending" ? [] : [...(card.decisions ?? []), made];
  return change(route, card, body, { status, label, decisions, changed_at: at, confidence: null });
}

export function answer(card, label, seconds) {
  if (card.status !== "answered") return decision("tell", card, { label, seconds }, "answered", label);
  return decision("revise", card, { label, expected_label: card.label }, "answered", label);
}

/** The same answer again changes nothing, but is refused if another window has changed it. */
export const confirm = (card) => change("revise", card, { label: card.label, expected_label: card.label }, {});

export const skip = (card) => decision("skip", card, {}, "skipped");

export const retract = (card) => decision("retract", card, { expected_label: card.label ?? "" }, "pending");

/** A decision made while more was asked for and had not come. Should it still come, it stays unseen. */
export function behindMask(made) {
  const { shown, display, hidden, revealed, can_reveal } = made.card;
  return amended(made, { reveal_lost: true }, { shown, display, hidden, revealed, can_reveal });
}

export const rate = (card, confidence) =>
  change("rate", card, { confidence, expected_label: card.label }, { confidence });

export const note = (card, text) => change("note", card, { note: text, expected_note: card.note }, { note: text });

export const state = (cues, replaces) => ({ route: "cues", body: { cues, expected_cues: replaces } });

export const skipInterview = () => ({ route: "skip-interview", body: {} });

/** Such a change concerns no row, and so has no card. */
export const isOfInterview = ({ route }) => route === "cues" || route === "skip-interview";

/** The changes that take a card back to how it was `before`. */
export function restore(card, before) {
  const undoing = (made) => amended(made, { undoes: true }, { decisions: before.decisions });
  if (before.status === "answered") {
    const rating = before.confidence ? [rate(before, before.confidence)] : [];
    return [undoing(answer(card, before.label)), ...rating];
  }
  return before.status === "skipped" ? [retract(card), undoing(skip(card))] : [retract(card)];
}

/** For example: your answer “approve” to row 3. */
export function describe({ route, body, card }) {
  const row = card ? `${card.practice ? "practice " : ""}row ${card.number}` : "an earlier row";
  return {
    tell: `your answer “${body.label}” to ${row}`,
    revise: `your change of ${row} to “${body.label}”`,
    skip: `your skip of ${row}`,
    retract: `your undo of ${row}`,
    rate: `your rating of ${row}`,
    note: `your note on ${row}`,
    cues: "your cues",
    "skip-interview": "your skip of the interview",
  }[route];
}
