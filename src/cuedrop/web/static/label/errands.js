// What the page wants of the server, the most urgent first, and what it makes of each reply.

import { call } from "../shared/api.js";
import * as changes from "./changes.js";
import { GLANCE_MS, SECOND_THOUGHT_MS } from "./screen.js";

const HISTORY_PAGE = 30;
const NO_ROOM = ["budget", "row-full"];
const FINAL_REFUSALS = ["conflict", "invalid", "not-found", ...NO_ROOM];
const NO_ROW = ["budget", "pool", "consent"];

export class Errands {
  hasMoreHistory = false;
  /** Whether a page that has stopped is to ask once more for a row. */
  isLookingAgain = false;

  #work;
  #once = []; // Wanted before anything else.
  #historyLoaded = 0;

  constructor(work) {
    this.#work = work;
  }

  add(errand) {
    this.#once.push(errand);
  }

  next() {
    const { outbox, screen, interview, isInterviewing } = this.#work;
    if (this.#once.length) return () => this.#once[0]().catch(unlessFinal).then(() => this.#once.shift());
    const [change] = outbox.waiting;
    if (change) return () => (changes.isOfInterview(change) ? this.#sendInterview(change) : this.#send(change));
    if (isInterviewing) return interview.draft ? null : () => this.#loadInterview();
    if (screen.phase === "revealing") return () => this.#reveal();
    const wantsRow = screen.phase === "leaving" || (screen.phase === "stopped" && this.isLookingAgain);
    return wantsRow && !screen.isWriting ? () => this.#ask() : null;
  }

  /** Pick up after a reload: what can be undone, and a row whose rating or answer is still due. */
  async recall() {
    const { cards, outbox, screen, session } = this.#work;
    await this.loadHistory();
    const waiting = outbox.waiting.filter((change) => change.card);
    for (const change of waiting) cards.apply(change);
    cards.allowUndoOfHistory();
    if (screen.moves > 0) return;
    const unrated = cards.get(outbox.unrated);
    if (session.asks_confidence && unrated?.label && !unrated.confidence) screen.show(unrated.id, 0, "rating");
    else if (waiting.length > 0) screen.show(waiting.at(-1).body.id, 0, "leaving");
  }

  /** The list begins anew unless `more`, since the person may have worked elsewhere meanwhile. */
  async loadHistory(more = false) {
    const offset = more ? this.#historyLoaded : 0;
    const listed = await call(`history?limit=${HISTORY_PAGE}&offset=${offset}`);
    if (!more) this.#work.cards.clearHistory();
    for (const card of listed) this.#replace(card);
    this.#historyLoaded = offset + listed.length;
    this.hasMoreHistory = listed.length === HISTORY_PAGE;
  }

  async loadProgress() {
    this.#work.session.progress = (await call("session")).progress;
  }

  /** The card that a change was meant for, as it stands now. */
  async reload(change) {
    return this.#replace(await fetchCard(change.body));
  }

  async consent() {
    const { session, screen } = this.#work;
    // If the text has changed, asking for a row brings up the new one.
    if (await call("consent", { body: { text: session.consent } }).catch(unlessFinal)) screen.stop = null;
    screen.enter("leaving");
  }

  /**
   * The row that is being decided keeps the answer that it came with. A key that is already on its
   * way would otherwise replace what another window has just saved, unnoticed.
   */
  #remember(saved) {
    const { card, screen } = this.#work;
    const isKept = screen.isAwaitingPerson(saved.id) && changes.isSameQuery(card, saved);
    return this.#learn(saved, isKept ? { status: card.status, label: card.label } : {});
  }

  /** Take the server's word even for the row on screen, and give the person time to notice. */
  #replace(saved) {
    const { card: was, screen } = this.#work;
    const card = this.#learn(saved);
    const isNews = ["asked_at", "status", "label"].some((field) => card[field] !== was?.[field]);
    if (isNews && screen.isAwaitingPerson(card.id)) screen.enter("deciding", SECOND_THOUGHT_MS);
    return card;
  }

  #learn({ progress, ...saved }, kept) {
    if (progress) this.#work.session.progress = progress;
    return this.#work.cards.learn(saved, kept);
  }

  async #send(change) {
    const { outbox, cards, screen } = this.#work;
    try {
      const body = { ...change.body, age: outbox.ageOf(change) };
      const saved = await call(change.route, { body, changeId: change.id });
      outbox.markSent(change);
      this.#remember(saved);
    } catch (error) {
      unlessFinal(error);
      const saved = await fetchCard(change.body).catch(unlessFinal);
      outbox.markRefused(change, error);
      if (!saved) return this.#lose(change.body);
      if (["note", "rate"].includes(change.route)) return this.#remember(saved);
      cards.forbidUndo(saved.id);
      this.#learn(saved);
      const next = NO_ROOM.includes(error.code) ? "leaving" : "deciding";
      if (screen.isAwaitingPerson(saved.id)) screen.enter(next, SECOND_THOUGHT_MS);
    }
  }

  /** The server does not know this query, as after a backup is restored. */
  #lose(query) {
    const { card, cards, screen } = this.#work;
    const isOnScreen = card && changes.isSameQuery(card, query);
    if (isOnScreen) this.#work.endNote(); // It would pass to the next row.
    cards.forget(query);
    if (isOnScreen) screen.enter("leaving");
  }

  async #sendInterview(change) {
    const { interview, outbox } = this.#work;
    try {
      await interview.send(change);
      outbox.markSent(change);
    } catch (error) {
      if (error.code !== "consent") unlessFinal(error); // Consent is asked for only behind this change.
      outbox.markRefused(change, error);
    }
  }

  async #loadInterview() {
    const work = this.#work;
    try {
      await work.interview.load();
    } catch (error) {
      if (error.code !== "consent") unlessFinal(error);
      work.session = await call("session");
      if (error.code === "consent") return work.screen.halt(error);
      work.interview.close();
      work.outcome = { text: error.message };
    }
  }

  async #reveal() {
    const work = this.#work;
    const [query, moves] = [changes.queryOf(work.card), work.screen.moves];
    work.cards.awaitReveal(query.id);
    const shown = await call("reveal", { body: query }).catch(unlessFinal);
    const saved = shown ?? (await fetchCard(query).catch(unlessFinal));
    if (!saved) return this.#lose(query);
    if (shown) this.#remember(shown);
    else this.#learn(saved);
    if (moves !== work.screen.moves) return;
    const refusal = "You have finished with this row in another window, so no more can be shown.";
    work.outcome = { id: query.id, text: shown ? "Showing more. That is recorded with your answer." : refusal };
    work.screen.enter("deciding");
  }

  async #ask() {
    const work = this.#work;
    const { screen } = work;
    const moves = screen.moves;
    const isStillWanted = () => moves === screen.moves && !screen.isWriting;
    try {
      const card = this.#remember(await call("ask", { body: {} }));
      if (isStillWanted() && !changes.isDecided(card)) screen.show(card.id, moves === 0 ? 0 : GLANCE_MS);
    } catch (error) {
      if (!NO_ROW.includes(error.code)) throw error;
      work.session = await call("session");
      if (isStillWanted()) screen.halt(error);
    }
    this.isLookingAgain = false;
  }
}

const fetchCard = ({ id, asked_at }) => call(`query?${new URLSearchParams({ id, ...(asked_at && { asked_at }) })}`);

/** Only the project's own "no" is final. After any other failure, a change is still worth sending. */
function unlessFinal(error) {
  if (!FINAL_REFUSALS.includes(error.code)) throw error;
}
