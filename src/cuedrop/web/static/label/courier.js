// The page's one line to the server: one errand at a time, tried until it is done.

import { Refusal, pauseAfter } from "../shared/api.js";

export class Courier {
  /** The Refusal that the latest errand met, if it failed. */
  trouble = null;
  isOut = false;

  #nextErrand;
  #onProgress;
  #endPause = () => {};

  /** `nextErrand` gives the async function that is most urgent now, or nothing. */
  constructor(nextErrand, onProgress) {
    this.#nextErrand = nextErrand;
    this.#onProgress = onProgress;
  }

  async wake() {
    if (this.isOut) return this.#endPause();
    this.isOut = true;
    for (let failures = 0, errand; (errand = this.#nextErrand()); ) {
      this.#onProgress();
      try {
        await errand();
        this.trouble = null;
        failures = 0;
      } catch (error) {
        if (!(error instanceof Refusal)) reportError(error);
        this.trouble = error;
        this.#onProgress();
        await this.#pause(pauseAfter(failures++));
      }
    }
    this.isOut = false;
    this.trouble = null;
    this.#onProgress();
  }

  #pause(milliseconds) {
    return new Promise((resolve) => {
      this.#endPause = resolve;
      setTimeout(resolve, milliseconds);
    });
  }
}
