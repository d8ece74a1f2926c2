// Radio buttons and checkboxes that look like chips, and a search among many of them.

import { html } from "../../shared/dom.js";
import { percent } from "./spread.js";

const MOST_SHOWN = 12;
let groups = 0;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase().trim();

export const matches = (text, sought) => plain(text).includes(plain(sought));

function chip(input, isChecked, ...words) {
  return html("label", { class: "chip" }, html("input", { ...input, ...(isChecked && { checked: "" }) }), words);
}

/** `options` are pairs of a value and its words. */
export function oneOf(title, options, chosen, onChoose) {
  const name = `group-${groups++}`;
  const option = ([value, words]) =>
    chip({ type: "radio", name, onchange: () => onChoose(value) }, value === chosen, html("bdi", {}, words));
  return html("div", { class: "chips", role: "radiogroup", "aria-label": title }, options.map(option));
}

/** The commonest `choices`, or those that are searched for, and always the chosen ones. */
export function someOf(noun, choices, first, onChoose) {
  const chosen = new Set(first);
  const shares = new Map(choices.map(({ name, share }) => [name, share]));
  const list = html("div", { class: "chips", role: "group", "aria-label": `Which ${noun}s` });
  const toggle = (name) => {
    if (!chosen.delete(name)) chosen.add(name);
    onChoose([...chosen]);
  };
  const option = (name) => {
    const share = shares.has(name) && html("small", { "aria-hidden": true }, percent(shares.get(name)));
    return chip({ type: "checkbox", onchange: () => toggle(name) }, chosen.has(name), html("bdi", {}, name), share);
  };
  const draw = (sought) => {
    const found = [...shares.keys()].filter((name) => matches(name, sought));
    const exact = found.filter((name) => matches(sought, name));
    const shown = new Set([...exact, ...found.slice(0, MOST_SHOWN), ...chosen]);
    const none = found.length === 0 && [html("span", { class: "muted" }, `No common ${noun} matches.`)];
    list.replaceChildren(...(none || []), ...[...shown].map(option));
  };
  draw("");
  const hint = `Find among ${choices.length} ${noun}s`;
  const search = { type: "search", placeholder: hint, "aria-label": hint, oninput: ({ target }) => draw(target.value) };
  return [choices.length > MOST_SHOWN && html("input", search), list];
}
