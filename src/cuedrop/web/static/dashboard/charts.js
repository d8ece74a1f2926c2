// The dashboard's tables, bars and its one line chart.

import { html, svg } from "../shared/dom.js";

const COLOURS = 6;

export const percent = (share) => `${Math.round(100 * share)}%`;
export const classColour = (place) => `var(--class-${place % COLOURS})`;
export const muted = (...text) => html("p", { class: "muted" }, ...text);

export function table(headings, rows) {
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, body));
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

export function legend(names) {
  const key = (place) => html("span", { class: "key", style: { background: classColour(place) } });
  return html("p", { class: "legend muted" }, names.map((name, place) => html("span", {}, key(place), name)));
}

export function accuracyChart(points) {
  const [left, right, top, bottom] = [36, 440, 8, 140];
  const last = points.at(-1);
  const accuracies = points.map(({ accuracy }) => accuracy);
  const low = Math.min(Math.floor(10 * Math.min(...accuracies)) / 10, 0.9);
  const high = Math.max(Math.ceil(10 * Math.max(...accuracies)) / 10, low + 0.1);
  const x = (answers) => left + ((right - left) * answers) / Math.max(last.answers, 1);
  const y = (accuracy) => bottom - ((bottom - top) * (accuracy - low)) / (high - low);
  const gridline = (level) => [
    svg("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
    svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, percent(level)),
  ];
  const label = `Accuracy from ${percent(points[0].accuracy)} to ${percent(last.accuracy)}`;
  return svg(
    "svg",
    { viewBox: "0 0 444 160", role: "img", "aria-label": label },
    [low, (low + high) / 2, high].flatMap(gridline),
    svg("polyline", { points: points.map((point) => `${x(point.answers)},${y(point.accuracy)}`).join(" ") }),
    svg("text", { x: left, y: 156 }, "0"),
    svg("text", { x: right, y: 156, "text-anchor": "end" }, `${last.answers} answers`),
  );
}
