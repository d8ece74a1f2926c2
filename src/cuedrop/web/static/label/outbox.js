// An answer stays in the browser's storage until the server has it, so closing the tab loses none.

import { insist } from "../shared/api.js";

export class Outbox {
  constructor(session) {
    this.key = `cuedrop unsent ${session.project} ${session.progress.annotator}`;
  }

  async send(path, body) {
    const isStored = stored((storage) => (storage.setItem(this.key, JSON.stringify([path, body])), true));
    const advice = isStored ? "Your answer is kept in this browser." : "Keep this page open.";
    const forget = () => stored((storage) => storage.removeItem(this.key));
    try {
      const reply = await insist(path, body, advice);
      forget();
      return reply;
    } catch (error) {
      // After a revoked link or a crash, the answer is still good: it goes at the next visit.
      if (error.status !== 401 && error.status < 500) forget();
      throw error;
    }
  }

  keepDraft(id, note) {
    stored((storage) => storage.setItem(`${this.key} note`, JSON.stringify({ id, note })));
  }

  /** The note that was being written on this query, if any. */
  draft(id) {
    const kept = JSON.parse(stored((storage) => storage.getItem(`${this.key} note`)));
    return kept?.id === id ? kept.note : null;
  }

  async sendLeftOver() {
    const unsent = stored((storage) => storage.getItem(this.key));
    if (unsent) await this.send(...JSON.parse(unsent));
  }
}

/** A browser may be set to refuse storage. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
