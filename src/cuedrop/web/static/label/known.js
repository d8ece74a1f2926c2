// The cards that the page knows, each as it will be once the waiting changes are saved, and the
// decisions that Undo can take back.

import { isDecided } from "./changes.js";

export class KnownCards {
  #cards = new Map();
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
    const decided = [...this.#cards.values()].filter(isDecided);
    return decided.sort((a, b) => waiting.has(b.id) - waiting.has(a.id) || time(b) - time(a));
  }

  /** Take a card as the server has it, except for the fields that are `kept`. */
  learn(saved, kept = {}) {
    const own = this.#outbox.waiting.filter(({ body }) => body.id === saved.id);
    const card = Object.assign({}, saved, ...own.map(({ effect }) => effect), kept);
    this.#cards.set(card.id, card);
    return card;
  }

  apply({ body, card, effect }) {
    this.#cards.set(body.id, { ...card, ...this.get(body.id), ...effect });
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** Call this once a decision has been applied to the card that was `before`. */
  allowUndo(before) {
    this.#undoable.push({ before, after: this.get(before.id) });
  }

  /** After a reload, each decision can be taken back, and a changed answer can first be restored. */
  allowUndoOfHistory() {
    for (const card of this.history.reverse()) {
      const first = { ...card, label: card.earlier_label ?? card.label, confidence: null };
      this.#undoable.push({ before: { ...card, status: "pending", label: null }, after: first });
      if (card.earlier_label) this.#undoable.push({ before: first, after: card });
    }
  }

  forbidUndo(id) {
    this.#undoable = this.#undoable.filter(({ before }) => before.id !== id);
  }

  takeUndo() {
    return this.#undoable.pop();
  }
}
