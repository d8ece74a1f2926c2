// Things kept in the browser, so that a reload or a closed tab loses none of them.

/**
 * Each item has a key of its own in localStorage, so two tabs never overwrite each other's.
 * A browser may be full, or set to refuse storage; the item then lasts as long as the page.
 */
export class Shelf {
  #prefix;
  #unstored = new Map();

  constructor(prefix) {
    this.#prefix = prefix;
  }

  get isDurable() {
    return this.#unstored.size === 0;
  }

  put(name, item) {
    this.remove(name);
    try {
      localStorage.setItem(this.#prefix + name, JSON.stringify(item));
    } catch {
      this.#unstored.set(name, item);
    }
  }

  get(name) {
    return this.#unstored.get(name) ?? JSON.parse(storage()?.getItem(this.#prefix + name) ?? null);
  }

  remove(name) {
    this.#unstored.delete(name);
    storage()?.removeItem(this.#prefix + name);
  }

  names() {
    const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(this.#prefix));
    return [...keys.map((key) => key.slice(this.#prefix.length)), ...this.#unstored.keys()].sort();
  }

  /** In the order of their names. */
  items() {
    return this.names().map((name) => this.get(name)).filter(Boolean);
  }
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
