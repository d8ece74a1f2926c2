// The state of the labelling page, and all that can change it. Nothing here touches the document.
//
// An action never waits for the server. It changes the card here, puts its change in the outbox and
// wakes the courier, which sends the changes in order and only then asks for the next row.

import { call } from "../shared/api.js";
import * as changes from "./changes.js";
import { Courier } from "./courier.js";
import { Interview } from "./interview/interview.js";
import { KnownCards } from "./known.js";
import { Outbox } from "./outbox.js";

const GLANCE_MS = 250; // Nobody judges a row sooner: such a key was meant for the row before.
const SECOND_THOUGHT_MS = 1_000; // A key sooner than this after an answer was meant for the next row.
const LOOK_AGAIN_MS = 4_000;
const HISTORY_PAGE = 30;
const FINAL_REFUSALS = ["conflict", "invalid", "not-found"];
const NO_ROW = ["budget", "pool", "consent"];

export class Work {
  /**
   * deciding   The row on screen waits for the person.
   * revealing  They have asked to see more of it.
   * rating     They have answered, and are asked how sure they are.
   * leaving    They are finished with it, and the next row is wanted.
   * stopped    There is no row to show; `stop` says why.
   */
  phase = "leaving";
  stop = null;
  /** What the latest action did, for the status line: `{id, text}`. */
  outcome = null;
  hasMoreHistory = false;

  #cards;
  #shownId = null;
  #shownAt = 0;
  #readyAt = 0;
  #moves = 0; // Counts changes of phase, so that a late reply can be recognised.
  #isWriting = false;
  #errands = []; // Wanted once, before anything else.
  #onChange;

  constructor(session, onChange) {
    this.session = session;
    this.outbox = new Outbox(session);
    this.#cards = new KnownCards(this.outbox);
    this.interview = new Interview(session, this.outbox);
    this.courier = new Courier(() => this.#nextErrand(), onChange);
    this.#onChange = onChange;
  }

  start() {
    this.#errands.push(() => this.#recall());
    this.courier.wake();
  }

  get card() {
    return this.#cards.get(this.#shownId);
  }

  get history() {
    return this.#cards.history;
  }

  get canUndo() {
    return this.#cards.canUndo;
  }

  get needsConsent() {
    return this.phase === "stopped" && this.stop.code === "consent";
  }

  /** Meanwhile no row is asked for, and the one that is held waits out of sight. */
  get isInterviewing() {
    return this.interview.isOpen && !this.needsConsent;
  }

  get isBusy() {
    const isFetching = this.courier.isOut && !this.courier.trouble;
    return isFetching || (["deciding", "rating"].includes(this.phase) && !this.#isReady());
  }

  /** Whether a key pressed at this time can have been meant for the row on screen. */
  canDecide(at) {
    const isStuck = this.courier.trouble && ["leaving", "revealing"].includes(this.phase);
    return Boolean(this.card && (this.phase === "deciding" || isStuck)) && this.#isReady(at);
  }

  canAnswer(at) {
    return this.canDecide(at) && !this.skipMustStand;
  }

  canRate(at) {
    return this.phase === "rating" && this.#isReady(at);
  }

  get skipMustStand() {
    const { answered, budget } = this.session.progress;
    return this.card?.status === "skipped" && !this.card.practice && answered >= (budget ?? Infinity);
  }

  // Actions

  answer(label, at) {
    if (!this.canAnswer(at)) return;
    const seconds = Math.round(performance.now() - this.#shownAt) / 1000;
    this.#finishNote();
    if (label === this.card.label) this.#apply(changes.confirm(this.card));
    else this.#decide(changes.answer(this.card, label, seconds));
    this.outcome = { id: this.card.id, text: `Saved “${label}”.` };
    if (this.session.asks_confidence) this.#enter("rating", GLANCE_MS);
    else this.goOn();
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
      this.#cards.forbidUndo(this.card.id);
    }
    this.#enter("revealing");
  }

  undo() {
    if (!this.canUndo) return;
    this.#finishNote();
    const { before, after } = this.#cards.takeUndo();
    for (const change of changes.restore(after, before)) this.#apply(change);
    const undone = after.label === null ? "Took back your skip." : `Took back “${after.label}”.`;
    const text = before.label === null ? undone : `${undone} Your answer is “${before.label}” again.`;
    this.outcome = { id: before.id, text };
    this.#show(before.id);
  }

  /** Look at an earlier row. That alone changes nothing. */
  open(id) {
    this.outcome = null;
    this.#show(id);
  }

  goOn() {
    this.#finishNote();
    this.#enter("leaving", SECOND_THOUGHT_MS);
  }

  /** The row stays on screen for as long as its note is being written. */
  startNote() {
    this.#isWriting = true;
  }

  typeNote(text) {
    this.outbox.keepDraft(this.card, text);
  }

  endNote() {
    this.#isWriting = false;
    this.#finishNote();
    this.#update();
  }

  /** Make a refused answer or note again, this time over what another window saved. */
  overrule(refused) {
    const { id, label, note } = refused.body;
    this.#finishNote();
    this.#fetch(async () => {
      if (!this.outbox.refused.some((change) => change.id === refused.id)) return;
      const card = this.#remember(await call(`query?id=${id}`), { replace: true });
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
    const body = { text: this.session.consent };
    this.#fetch(async () => {
      await call("consent", { body }).catch(unlessFinal); // If the text has changed, it is shown anew.
      this.#enter("leaving");
    });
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
    this.#fetch(() => this.#loadHistory(more ? this.history.length : 0));
  }

  // Changing the state

  #isReady(at = performance.now()) {
    return at >= this.#readyAt;
  }

  #isAwaitingPerson(id) {
    return id === this.#shownId && this.phase !== "leaving";
  }

  #enter(phase, deafFor = 0) {
    this.phase = phase;
    this.#moves++;
    this.#readyAt = deafFor && performance.now() + deafFor;
    if (deafFor) setTimeout(this.#onChange, deafFor + 5);
    this.#update();
  }

  #show(id, deafFor) {
    this.#finishNote();
    this.#shownId = id;
    this.#shownAt = performance.now();
    this.#enter(id === null ? "stopped" : "deciding", deafFor);
  }

  #returnToRows() {
    if (this.phase === "deciding") this.#show(this.#shownId, GLANCE_MS);
    else this.#update();
  }

  #update() {
    this.courier.wake();
    this.#onChange();
  }

  #apply(change) {
    this.outbox.add(change);
    this.#cards.apply(change);
  }

  #decide(change) {
    this.#apply(change);
    this.#cards.allowUndo(change.card);
  }

  #finishNote() {
    const change = this.outbox.finishDraft();
    if (!change || change.body.note === change.card.note) return;
    this.#cards.apply(change);
    this.outcome = { id: change.body.id, text: "Saved your note." };
  }

  /**
   * The row that is being decided keeps the answer that it came with, unless `replace`. A key that is
   * already on its way would otherwise replace what another window has just saved, unnoticed.
   */
  #remember({ progress, ...saved }, { replace = false } = {}) {
    if (progress) this.session.progress = progress;
    const isKept = !replace && this.#isAwaitingPerson(saved.id);
    return this.#cards.learn(saved, isKept ? { status: this.card.status, label: this.card.label } : {});
  }

  // Errands

  #fetch(errand) {
    this.#errands.push(errand);
    this.#update();
  }

  #nextErrand() {
    if (this.#errands.length) return () => this.#errands[0]().catch(unlessFinal).then(() => this.#errands.shift());
    const [change] = this.outbox.waiting;
    if (change) return () => (changes.isOfInterview(change) ? this.#sendInterview(change) : this.#send(change));
    if (this.isInterviewing) return this.interview.draft ? null : () => this.#loadInterview();
    if (this.phase === "revealing") return () => this.#reveal();
    if (this.phase === "leaving" && !this.#isWriting) return () => this.#ask();
    return null;
  }

  /** Pick up after a reload: what can be undone, and the row whose answer is still waiting. */
  async #recall() {
    await this.#loadHistory(0);
    const waiting = this.outbox.waiting.filter((change) => change.card);
    for (const change of waiting) this.#cards.apply(change);
    this.#cards.allowUndoOfHistory();
    this.#shownId ??= waiting.at(-1)?.body.id ?? null;
    this.#shownAt = performance.now();
  }

  async #loadHistory(offset) {
    const cards = await call(`history?limit=${HISTORY_PAGE}&offset=${offset}`);
    for (const card of cards) this.#remember(card);
    this.hasMoreHistory = cards.length === HISTORY_PAGE;
  }

  async #send(change) {
    try {
      const saved = await call(change.route, { body: change.body, changeId: change.id });
      this.outbox.markSent(change);
      this.#remember(saved);
    } catch (error) {
      unlessFinal(error);
      const saved = await call(`query?id=${change.body.id}`).catch(unlessFinal);
      this.outbox.markRefused(change, error.message);
      const isDecision = !["note", "rate"].includes(change.route);
      if (isDecision) this.#cards.forbidUndo(change.body.id);
      if (saved) this.#remember(saved, { replace: isDecision });
      if (isDecision && this.#isAwaitingPerson(change.body.id)) this.#enter("deciding", SECOND_THOUGHT_MS);
    }
  }

  async #sendInterview(change) {
    try {
      await this.interview.send(change);
      this.outbox.markSent(change);
    } catch (error) {
      if (error.code !== "consent") unlessFinal(error); // Consent is asked for only behind this change.
      this.outbox.markRefused(change, error.message);
    }
  }

  async #loadInterview() {
    try {
      await this.interview.load();
    } catch (error) {
      if (error.code !== "consent") unlessFinal(error);
      this.session = await call("session");
      if (error.code === "consent") return this.#halt(error);
      this.interview.close();
      this.outcome = { text: error.message };
    }
  }

  async #reveal() {
    const [id, moves] = [this.#shownId, this.#moves];
    const shown = await call("reveal", { body: { id } }).catch(unlessFinal);
    const card = shown ?? (await call(`query?id=${id}`).catch(unlessFinal));
    if (card) this.#remember(card, { replace: !shown });
    if (moves !== this.#moves) return;
    const refusal = "You have finished with this row in another window, so no more can be shown.";
    this.outcome = { id, text: shown ? "Showing more. That is recorded with your answer." : refusal };
    this.#enter("deciding");
  }

  async #ask() {
    const moves = this.#moves;
    const isStillWanted = () => moves === this.#moves && !this.#isWriting;
    try {
      const card = this.#remember(await call("ask", { body: {} }));
      const isFirstSight = moves === 0 && this.#shownId === null;
      if (isStillWanted() && !changes.isDecided(card)) this.#show(card.id, isFirstSight ? 0 : GLANCE_MS);
    } catch (error) {
      if (!NO_ROW.includes(error.code)) throw error;
      this.session = await call("session");
      if (isStillWanted()) this.#halt(error);
    }
  }

  #halt({ code, message }) {
    const mayResume = code === "pool" && this.session.rows_with_others > 0;
    this.stop = { code: mayResume ? "others" : code, message };
    this.#show(null);
    const moves = this.#moves;
    if (mayResume) setTimeout(() => moves === this.#moves && this.#enter("leaving"), LOOK_AGAIN_MS);
  }
}

/** Only the project's own "no" is final. After any other failure, a change is still worth sending. */
function unlessFinal(error) {
  if (!FINAL_REFUSALS.includes(error.code)) throw error;
}
