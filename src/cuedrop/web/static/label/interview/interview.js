// The state of the interview. Nothing here touches the document.
//
// The draft is kept in the browser after every change, until it is saved or given up. Saving puts
// the statement in the outbox, like any other change.

import { call } from "../../shared/api.js";
import * as changes from "../changes.js";
import { cuesOf, faultOf, newPick, picksOf } from "./picks.js";

export class Interview {
  isOpen;
  /** Whether it stands before the person's first row, and so is skipped rather than cancelled. */
  isDue;
  /** A Map by name, once it is loaded. */
  attributes = null;
  /** `{picks, replaces}`: the form's content, and the statement from which it began. */
  draft = null;

  #saved = null; // The statement that the server has, as far as this tab knows.
  #retried = null; // A refused change, whose statement is wanted in the form.
  #outbox;
  #classCount;

  constructor({ has_interview, interview_is_due, classes }, outbox) {
    this.#outbox = outbox;
    this.#classCount = classes.length;
    this.isDue = interview_is_due && !outbox.waiting.some(changes.isOfInterview);
    this.isOpen = this.isDue || (has_interview && Boolean(outbox.interviewDraft));
  }

  async load() {
    const { attributes, cues } = await call("interview");
    this.attributes = new Map(attributes.map((one) => [one.name, one]));
    this.#saved = cues;
    if (this.isOpen) this.#begin();
  }

  async send(change) {
    this.#saved = null; // If it is refused, what is saved must be fetched anew.
    const { cues } = await call(change.route, { body: change.body, changeId: change.id });
    this.#saved = cues;
  }

  open(refused = null) {
    this.isOpen = true;
    this.#retried = refused;
    this.draft = null;
    if (this.attributes && this.#latest) this.#begin();
  }

  close() {
    this.isOpen = false;
    this.draft = null;
  }

  save() {
    this.#outbox.add(changes.state(cuesOf(this.draft.picks, this.attributes), this.draft.replaces));
    this.#finish();
  }

  /** Skip the interview, or cancel a change. Either way, what was saved stands. */
  leave() {
    if (this.isDue) this.#outbox.add(changes.skipInterview());
    this.#finish();
  }

  picksOf(name) {
    return this.draft.picks.filter(({ attribute }) => attribute === name);
  }

  faultOf(pick) {
    return faultOf(pick, this.attributes.get(pick.attribute), this.picksOf(pick.attribute), this.#classCount);
  }

  add(name) {
    this.draft.picks.push(newPick(this.attributes.get(name)));
    this.#keep();
  }

  change(pick, fields) {
    Object.assign(pick, fields);
    this.#keep();
  }

  remove(...picks) {
    this.draft.picks = this.draft.picks.filter((pick) => !picks.includes(pick));
    this.#keep();
  }

  /** The statement as it will be once the outbox is sent. */
  get #latest() {
    return this.#outbox.waiting.findLast(({ body }) => body.cues)?.body.cues ?? this.#saved;
  }

  #begin() {
    const anew = (cues) => ({ picks: picksOf(cues, this.attributes), replaces: this.#latest });
    if (this.#retried) {
      this.draft = anew(this.#retried.body.cues);
      this.#keep();
      this.#outbox.dismiss(this.#retried);
    } else this.draft = this.#outbox.interviewDraft ?? anew(this.#latest);
  }

  #keep() {
    this.#outbox.keepInterviewDraft(this.draft);
  }

  #finish() {
    this.#outbox.dropInterviewDraft();
    this.isDue = false;
    this.close();
  }
}
