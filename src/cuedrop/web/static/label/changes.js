// What a person can do. A change holds the request that saves it, the card as it was, and
// what it makes of that card (`effect`). The request says what the person believed to be saved, so
// that the server can refuse to overwrite what another window has saved meanwhile.

export const isDecided = (card) => card.status === "answered" || card.status === "skipped";

const change = (route, card, body, effect) => ({ route, body: { id: card.id, ...body }, card, effect });

function decision(route, card, body, status, label = null) {
  const earlier_label = route === "revise" ? card.label : null;
  const changed_at = new Date().toISOString();
  return change(route, card, body, { status, label, earlier_label, changed_at, confidence: null });
}

export function answer(card, label, seconds) {
  if (card.status !== "answered") return decision("tell", card, { label, seconds }, "answered", label);
  return decision("revise", card, { label, expected_label: card.label }, "answered", label);
}

/** The same answer again changes nothing, but is refused if another window has changed it. */
export const confirm = (card) => change("revise", card, { label: card.label, expected_label: card.label }, {});

export const skip = (card) => decision("skip", card, {}, "skipped");

export const retract = (card) => decision("retract", card, { expected_label: card.label ?? "" }, "pending");

export const rate = (card, confidence) =>
  change("rate", card, { confidence, expected_label: card.label }, { confidence });

export const note = (card, text) => change("note", card, { note: text, expected_note: card.note }, { note: text });

export const state = (cues, replaces) => ({ route: "cues", body: { cues, expected_cues: replaces } });

export const skipInterview = () => ({ route: "skip-interview", body: {} });

/** Such a change concerns no row, and so has no card. */
export const isOfInterview = ({ route }) => route === "cues" || route === "skip-interview";

/** The changes that take a card back to how it was `before`. */
export function restore(card, before) {
  if (before.status === "answered") {
    const rating = before.confidence ? [rate(before, before.confidence)] : [];
    return [answer(card, before.label), ...rating];
  }
  return before.status === "skipped" ? [retract(card), skip(card)] : [retract(card)];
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
