// The pieces that the dashboard's sections are made of: figures, tables, bars and pagers.

import { html } from "../shared/dom.js";

const NAMED_COLOURS = 10;
const GOLDEN_ANGLE = 137.508;

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const rowName = ({ key, row }) => key ?? `row ${row}`;

export const muted = (...text) => html("p", { class: "muted" }, ...text);
export const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);
export const warning = (...text) => html("p", { class: "notice" }, ...text);
export const more = (summary, ...content) => html("details", {}, html("summary", {}, summary), ...content);

export function formatScore(metric, value) {
  if (value === null) return "–";
  return metric.endsWith("accuracy") ? percent(value, 1) : value.toFixed(3);
}

/** A value with its 95% interval beside it. */
export function estimate(found, format = percent, ...after) {
  if (!found) return "–";
  const interval = html("small", {}, `${format(found.low)} to ${format(found.high)}`, ...after);
  return html("span", { class: "estimate" }, html("b", {}, format(found.value)), " ", interval);
}

export function classColour(place) {
  if (place < NAMED_COLOURS) return `var(--class-${place})`;
  return `oklch(${[0.78, 0.52, 0.65][place % 3]} 0.13 ${(place * GOLDEN_ANGLE) % 360})`;
}

export const swatch = (place) => html("span", { class: "key", style: { background: classColour(place) } });

export function legend(names) {
  return html("p", { class: "legend muted" }, names.map((name, place) => html("span", {}, swatch(place), name)));
}

/** The first cell of a row is its heading. `keys` tell a redraw which row is which. */
export function table(label, headings, rows, keys = []) {
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  const line = ([first, ...cells], place) =>
    html("tr", { "data-key": keys[place] ?? "" }, html("th", { scope: "row" }, first), cells.map((cell, column) => html("td", { "data-heading": headings[column + 1] }, cell)));
  const whole = html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(line)));
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label, "data-key": label }, whole);
}

export function bar(share, background = "var(--muted)") {
  return html("div", { class: "bar" }, html("span", { style: { width: percent(share), background } }));
}

/** Each row is a name, a bar and a figure. */
export const bars = (rows) => html("div", { class: "bars" }, rows.flat().map((part) => html("div", {}, part)));

/** `counts` holds a count for some of `classes`, whose order fixes the colours. */
export function classBar(classes, counts) {
  const sizes = classes.map((name) => (Object.hasOwn(counts, name) ? counts[name] : 0));
  const label = classes.map((name, place) => `${sizes[place]} ${name}`).join(", ");
  const parts = sizes.map((size, place) => html("span", { style: { flex: size, background: classColour(place) } }));
  return html("div", { class: "bar", role: "img", "aria-label": label, title: label }, parts);
}

/** Says which part of a list is shown. Each button holds the offset that it leads to. */
export function pager({ offset, shown, total, size }) {
  const button = (text, to, isOpen) => html("button", { "data-offset": to, "aria-disabled": !isOpen }, text);
  const buttons = [button("Previous", Math.max(offset - size, 0), offset > 0), button("Next", offset + shown, offset + shown < total)];
  const range = html("span", { class: "muted" }, `Showing ${count(offset + 1)} to ${count(offset + shown)} of ${count(total)}`);
  return html("p", { class: "controls pager", "data-key": "pager" }, range, shown < total && html("span", { class: "controls" }, buttons));
}
