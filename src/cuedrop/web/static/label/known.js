// The cards that the page knows, each as it will be once the waiting changes are saved, and the
// decisions that Undo can take back.

import { isDecided, isSameQuery } from "./changes.js";

export class KnownCards {
  #cards = new Map();
  #listed = new Set(); // Those heard of since the history was last fetched. Others may be out of date.
  #awaitingReveal = new Set();
  #undoable = []; // The card `before` and `after` each decision, the latest last.
  #outbox;

  constructor(outbox) {
    this.#outbox = outbox;
  }

  get(id) {
    return this.#cards.get(id);
  }

  /** The answered and skipped cards, the latest first. */
  get history() {
    const waiting = new Set(this.#outbox.waiting.filter(({ effect }) => effect?.status).map(({ body }) => body.id));
    const time = (card) => Date.parse(card.changed_at);
    const listed = [...this.#cards.values()].filter(({ id }) => this.#listed.has(id) || waiting.has(id));
    return listed.filter(isDecided).sort((a, b) => waiting.has(b.id) - waiting.has(a.id) || time(b) - time(a));
  }

  clearHistory() {
    this.#listed.clear();
  }

  /** Take a card as the server has it, except for the fields that are `kept`. */
  learn(saved, kept = {}) {
    const known = this.get(saved.id);
    if (known && !isSameQuery(known, saved)) this.forget(known);
    const own = this.#outbox.waiting.filter(({ body }) => isSameQuery(saved, body));
    const card = Object.assign({}, saved, ...own.map(({ effect }) => effect), kept);
    this.#cards.set(card.id, card);
    this.#listed.add(card.id);
    if (card.revealed) this.#awaitingReveal.delete(card.id);
    return card;
  }

  apply({ body, card, effect }) {
    const known = this.get(body.id) ?? card;
    if (isSameQuery(known, body)) this.#cards.set(body.id, { ...known, ...effect });
  }

  forget(query) {
    const known = this.get(query.id);
    if (!known || !isSameQuery(known, query)) return;
    for (const kept of [this.#cards, this.#listed, this.#awaitingReveal]) kept.delete(query.id);
    this.forbidUndo(query.id);
  }

  /** From now until the values arrive, the server may take them for seen. */
  awaitReveal(id) {
    this.#awaitingReveal.add(id);
  }

  isAwaitingReveal(id) {
    return this.#awaitingReveal.has(id);
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** Call this once a decision has been applied to the card that was `before`. */
  allowUndo(before) {
    this.#undoable.push({ before, after: this.get(before.id) });
  }

  /** After a reload, Undo goes back through the same decisions as it would have without one. */
  allowUndoOfHistory() {
    const order = (a, b) => Boolean(a.isWaiting) - Boolean(b.isWaiting) || Date.parse(a.at) - Date.parse(b.at);
    this.#undoable = this.history.flatMap(stepsOf).sort((a, b) => order(a.after, b.after));
  }

  forbidUndo(id) {
    this.#undoable = this.#undoable.filter(({ before }) => before.id !== id);
  }

  takeUndo() {
    return this.#undoable.pop();
  }
}

function stepsOf(card) {
  const undecided = { status: "pending", label: null, confidence: null };
  const upTo = (count) => ({ ...card, ...(card.decisions[count - 1] ?? undecided), decisions: card.decisions.slice(0, count) });
  return (card.decisions ?? []).map((_, place) => ({ before: upTo(place), after: upTo(place + 1) }));
}
