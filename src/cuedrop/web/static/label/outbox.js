// Everything that one person has done and the server does not have yet. All their tabs share it.

import { note } from "./changes.js";
import { Shelf } from "./shelf.js";

export class Outbox {
  #queue;
  #refused;
  #drafts;
  #interview;
  #rating;
  #draft = null; // The note being typed in this tab.

  constructor({ project, progress }) {
    const person = progress.annotator.toLowerCase();
    const shelf = (kind) => new Shelf(`cuedrop ${kind} ${project} ${JSON.stringify(person)} `);
    [this.#queue, this.#refused, this.#drafts, this.#interview] = ["queue", "refused", "draft", "interview"].map(shelf);
    this.#rating = shelf("rating");
    this.#adoptFromFirstRelease(new Shelf(`cuedrop unsent ${project} `), person);
    for (const draft of this.#drafts.items()) {
      this.add(note(draft.card, draft.text.trim()));
      this.#drafts.remove(draft.id);
    }
  }

  /** The changes to send, the earliest first. */
  get waiting() {
    return this.#queue.items();
  }

  /** The changes that the server would not take. They stay until the person has dealt with them. */
  get refused() {
    return this.#refused.items();
  }

  get isDurable() {
    return this.#queue.isDurable && this.#drafts.isDurable && this.#interview.isDurable;
  }

  add(change) {
    const id = newId(this.waiting.at(-1)?.id);
    this.#queue.put(id, { ...change, id });
  }

  /** In seconds. The server works out the time from this, so the browser's clock need not be right. */
  ageOf(change) {
    return Math.max(0, Date.now() - parseInt(change.id, 10)) / 1000;
  }

  markSent(change) {
    this.#queue.remove(change.id);
  }

  markRefused(change, { code, message }) {
    if (this.#queue.get(change.id)) this.#refused.put(change.id, { ...change, code, reason: message });
    this.#queue.remove(change.id);
  }

  dismiss(change) {
    this.#refused.remove(change.id);
  }

  /** The id of the row whose rating has been asked for, and neither given nor declined. */
  get unrated() {
    return this.#rating.get("due");
  }

  set unrated(id) {
    if (id === null) this.#rating.remove("due");
    else this.#rating.put("due", id);
  }

  /** Unlike a note's draft, it is never sent unfinished. */
  get interviewDraft() {
    return this.#interview.get("draft");
  }

  keepInterviewDraft(draft) {
    this.#interview.put("draft", draft);
  }

  dropInterviewDraft() {
    this.#interview.remove("draft");
  }

  get draftText() {
    return this.#draft?.text;
  }

  keepDraft(card, text) {
    this.#draft = { id: newId(), card, ...this.#currentDraft(), text };
    this.#drafts.put(this.#draft.id, this.#draft);
  }

  /** Queue the note being typed, if it says something new, and give that change. */
  finishDraft() {
    const draft = this.#currentDraft();
    if (!draft) return null;
    const change = note(draft.card, draft.text.trim());
    if (change.body.note !== draft.card.note) this.add(change);
    this.#drafts.remove(draft.id);
    this.#draft = null;
    return change;
  }

  /** A tab that opens cannot tell a draft that was left from one being typed, and sends both. */
  #currentDraft() {
    const draft = this.#draft;
    if (!draft || this.#drafts.get(draft.id)) return draft;
    return { ...draft, card: { ...draft.card, note: draft.text.trim() } };
  }

  /** The first release kept one request under a person's name, and one draft under "NAME note". */
  #adoptFromFirstRelease(shelf, person) {
    for (const name of shelf.names()) {
      const item = shelf.get(name);
      const isRequest = Array.isArray(item);
      if (name.toLowerCase() !== (isRequest ? person : `${person} note`)) continue;
      if (isRequest) {
        const [route, body] = item;
        if (route !== "note" && !body.note) delete body.note; // It would clear one written elsewhere.
        this.add({ route, body });
      } else if (item?.note) this.add({ route: "note", body: { ...item, expected_note: "" } });
      shelf.remove(name);
    }
  }
}

/** It begins with the time. It is unique, and sorts after `latest` even if the clock has been put back. */
function newId(latest = "0") {
  const time = Math.max(Date.now(), parseInt(latest, 10) + 1);
  return `${String(time).padStart(15, "0")}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}
