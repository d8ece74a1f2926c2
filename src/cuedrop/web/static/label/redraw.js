// The page is drawn from its state after every change. These leave alone what is already right,
// which keeps the focus and a selection, and keeps a screen reader from repeating itself.

import { byId } from "../shared/dom.js";

const drawn = new Map();

export function whenChanged(part, facts, draw) {
  const text = JSON.stringify(facts);
  if (drawn.get(part) === text) return;
  drawn.set(part, text);
  draw();
}

export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
