// Which row is on screen, how far the person has come with it, and whether a key can be meant for it.

export const GLANCE_MS = 250; // Nobody judges a row sooner: such a key was meant for the row before.
export const SECOND_THOUGHT_MS = 1_000; // A key sooner than this was pressed for what was to come next.

export class Screen {
  /**
   * deciding   The row waits for the person.
   * revealing  They have asked to see more of it.
   * rating     They have answered, and are asked how sure they are.
   * leaving    They are finished with it, and the next row is wanted.
   * stopped    There is no row to show; `stop` says why.
   */
  phase = "leaving";
  stop = null;
  id = null;
  /** Counts changes of phase, so that a late reply can be recognised. */
  moves = 0;
  /** The row stays for as long as its note is being written. */
  isWriting = false;

  #shownAt = 0;
  #readyAt = 0;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  get secondsShown() {
    return Math.round(performance.now() - this.#shownAt) / 1000;
  }

  isReady(at = performance.now()) {
    return at >= this.#readyAt;
  }

  isAwaitingPerson(id) {
    return id === this.id && this.phase !== "leaving";
  }

  enter(phase, deafFor = 0) {
    this.phase = phase;
    this.moves++;
    this.#readyAt = deafFor && performance.now() + deafFor;
    if (deafFor) setTimeout(this.#onChange, deafFor + 5);
    this.#onChange();
  }

  show(id, deafFor = 0, phase = "deciding") {
    [this.id, this.stop] = [id, null];
    this.#shownAt = performance.now();
    this.enter(phase, deafFor);
  }

  halt(stop) {
    [this.id, this.stop] = [null, stop];
    this.enter("stopped");
  }
}
