// The state of the labelling page, and all that the person can do to it. Nothing here touches the
// document.
//
// An action never waits for the server. It changes the card here, puts its change in the outbox and
// wakes the courier, whose errands send the changes in order and only then ask for the next row.

import * as changes from "./changes.js";
import { Courier } from "./courier.js";
import { Errands } from "./errands.js";
import { Interview } from "./interview/interview.js";
import { KnownCards } from "./known.js";
import { Outbox } from "./outbox.js";
import { GLANCE_MS, SECOND_THOUGHT_MS, Screen } from "./screen.js";

export class Work {
  /** What the latest action did, for the status line: `{id, text}`. */
  outcome = null;

  #onChange;

  constructor(session, onChange) {
    this.session = session;
    this.screen = new Screen(() => this.#update());
    this.outbox = new Outbox(session);
    this.cards = new KnownCards(this.outbox);
    this.interview = new Interview(session, this.outbox);
    this.errands = new Errands(this);
    this.courier = new Courier(() => this.errands.next(), onChange);
    this.#onChange = onChange;
  }

  start() {
    this.errands.add(() => this.errands.recall());
    if (this.session.consent_is_due) this.screen.halt({ code: "consent" });
    else this.#update();
  }

  get card() {
    return this.cards.get(this.screen.id);
  }

  get phase() {
    return this.screen.phase;
  }

  /** Until it is given, no row is shown: not by Undo, the history or a note either. */
  get needsConsent() {
    return this.screen.stop?.code === "consent";
  }

  get history() {
    return this.needsConsent ? [] : this.cards.history;
  }

  get canUndo() {
    return this.cards.canUndo && !this.needsConsent;
  }

  /** Meanwhile no row is asked for, and the one that is held waits out of sight. */
  get isInterviewing() {
    return this.interview.isOpen && !this.needsConsent;
  }

  get isBusy() {
    const isFetching = this.courier.isOut && !this.courier.trouble;
    return isFetching || (this.phase !== "leaving" && !this.screen.isReady());
  }

  /** Whether a key pressed at this time can have been meant for the row on screen. */
  canDecide(at) {
    const isStuck = this.courier.trouble && this.phase === "leaving";
    const isOpen = isStuck || ["deciding", "revealing"].includes(this.phase);
    return Boolean(this.card && isOpen) && this.screen.isReady(at);
  }

  canAnswer(at) {
    return this.canDecide(at) && !this.skipMustStand;
  }

  canRate(at) {
    return this.phase === "rating" && this.screen.isReady(at);
  }

  get skipMustStand() {
    const { answered, budget } = this.session.progress;
    return this.card?.status === "skipped" && !this.card.practice && answered >= (budget ?? Infinity);
  }

  // Actions

  answer(label, at) {
    if (!this.canAnswer(at)) return;
    this.#finishNote();
    if (label === this.card.label) this.#apply(changes.confirm(this.card));
    else this.#decide(changes.answer(this.card, label, this.screen.secondsShown));
    this.outcome = { id: this.card.id, text: `Saved “${label}”.` };
    if (!this.session.asks_confidence) return this.goOn();
    this.outbox.unrated = this.card.id;
    this.screen.enter("rating", GLANCE_MS);
  }

  rate(confidence, at) {
    if (!this.canRate(at)) return;
    this.#apply(changes.rate(this.card, confidence));
    this.goOn();
  }

  skip(at) {
    if (!this.canDecide(at) || changes.isDecided(this.card)) return;
    this.#finishNote();
    this.#decide(changes.skip(this.card));
    this.outcome = { id: this.card.id, text: "Skipped." };
    this.goOn();
  }

  reveal(at) {
    if (!this.canDecide(at) || this.card.status === "answered") return;
    if (this.card.status === "skipped") {
      this.#apply(changes.retract(this.card));
      this.cards.forbidUndo(this.card.id);
    }
    this.screen.enter("revealing", SECOND_THOUGHT_MS);
  }

  undo() {
    if (!this.canUndo) return;
    this.#leaveRow();
    const { before, after } = this.cards.takeUndo();
    for (const change of changes.restore(after, before)) this.#apply(change);
    const undone = after.label === null ? "Took back your skip." : `Took back “${after.label}”.`;
    const text = before.label === null ? undone : `${undone} Your answer is “${before.label}” again.`;
    this.outcome = { id: before.id, text };
    this.screen.show(before.id);
  }

  /** Look at an earlier row. That alone changes nothing. */
  open(id) {
    this.outcome = null;
    this.#leaveRow();
    this.screen.show(id);
  }

  goOn() {
    this.#leaveRow();
    this.screen.enter("leaving", SECOND_THOUGHT_MS);
  }

  /** The owner may add rows or raise the budget, and other people may give a row back. */
  lookAgain() {
    if (this.phase !== "stopped" || this.needsConsent) return;
    this.errands.isLookingAgain = true;
    this.#update();
  }

  startNote() {
    this.screen.isWriting = true;
  }

  typeNote(text) {
    this.outbox.keepDraft(this.card, text);
  }

  endNote() {
    this.screen.isWriting = false;
    this.#finishNote();
    this.#update();
  }

  /** Make a refused answer or note again, this time over what another window saved. */
  overrule(refused) {
    const { id, label, note } = refused.body;
    this.#finishNote();
    this.#fetch(async () => {
      if (!this.outbox.refused.some((change) => change.id === refused.id)) return;
      const card = await this.errands.reload(refused);
      if (label) this.#decide(changes.answer(card, label, refused.body.seconds));
      else this.#apply(changes.note(card, `${card.note}\n${note}`.trim()));
      this.outbox.dismiss(refused);
      this.outcome = { id, text: label ? `Saved “${label}”.` : "Saved your note." };
    });
  }

  dismiss(refused) {
    this.outbox.dismiss(refused);
    if (this.outcome?.id === refused.body.id) this.outcome = null;
    this.#update();
  }

  consent() {
    this.#fetch(() => this.errands.consent());
  }

  /** With a `refused` change, the form begins from that statement. */
  openInterview(refused) {
    this.#finishNote();
    this.outcome = null;
    this.interview.open(refused);
    this.#update();
  }

  saveInterview() {
    this.interview.save();
    this.outcome = { text: "Saved your cues." };
    this.#returnToRows();
  }

  leaveInterview() {
    this.interview.leave();
    this.#returnToRows();
  }

  loadHistory({ more = false } = {}) {
    this.#fetch(() => this.errands.loadHistory(more).then(() => this.errands.loadProgress()));
  }

  // Changing the state

  #update() {
    this.courier.wake();
    this.#onChange();
  }

  #fetch(errand) {
    this.errands.add(errand);
    this.#update();
  }

  #returnToRows() {
    if (this.phase === "deciding") this.screen.show(this.screen.id, GLANCE_MS);
    else this.#update();
  }

  #leaveRow() {
    this.#finishNote();
    if (this.phase === "rating") this.outbox.unrated = null;
  }

  #apply(change) {
    this.outbox.add(change);
    this.cards.apply(change);
  }

  #decide(change) {
    this.#apply(this.cards.isAwaitingReveal(change.card.id) ? changes.behindMask(change) : change);
    this.cards.allowUndo(change.card);
  }

  #finishNote() {
    const change = this.outbox.finishDraft();
    if (!change || change.body.note === change.card.note) return;
    this.cards.apply(change);
    this.outcome = { id: change.body.id, text: "Saved your note." };
  }
}
