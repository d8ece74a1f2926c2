// One small chart with two axes, and the marks that go on it.

import { byId, html, svg } from "../shared/dom.js";

const [WIDEST, LEFT, MARGIN, TOP] = [512, 48, 22, 10];

/** Round values that span the given ones. */
export function ticksOver(values, smallestStep = 0.01) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((most - least) / 5, smallestStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  const start = first === last && first > 0 ? first - 1 : first;
  return Array.from({ length: Math.max(last - start, 1) + 1 }, (_, place) => (start + place) * step);
}

/** An axis is `{ title, ticks, format }`. `draw` is given functions that make marks from [x, y] pairs. */
export function chart({ label, height = 200, across, up }, draw) {
  // Each chart has about the curve's room. It is drawn at that size, so that its text does not shrink.
  const width = Math.min(byId("curve").clientWidth, WIDEST);
  const [right, bottom] = [width - MARGIN, height - 24];
  const scale = ({ ticks }, from, to) => (value) => from + ((to - from) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const [x, y] = [scale(across, LEFT, right), scale(up, bottom, TOP)];
  const path = (points) => points.map(([a, b]) => `${x(a).toFixed(1)},${y(b).toFixed(1)}`).join(" ");
  const marks = {
    line: (points) => svg("polyline", { points: path(points) }),
    guide: (points, kind) => svg("path", { d: `M${path(points)}`, class: kind }),
    dot: ([a, b], title) => svg("circle", { cx: x(a), cy: y(b), r: 4 }, svg("title", {}, title)),
  };
  const text = (words, left, top, anchor) => svg("text", { x: left, y: top, "text-anchor": anchor }, words);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    up.ticks.map((tick) => svg("line", { x1: LEFT, x2: right, y1: y(tick), y2: y(tick) })),
    up.ticks.map((tick) => text(up.format(tick), LEFT - 6, y(tick) + 4, "end")),
    across.ticks.map((tick) => text(across.format(tick), x(tick), bottom + 17, "middle")),
    draw(marks),
  );
  return html("figure", {}, html("small", {}, up.title), drawing, html("small", {}, across.title));
}

/** `lines` are pairs of a line's kind and its name. */
export function lineLegend(lines) {
  const entry = ([kind, name]) => html("span", {}, html("span", { class: `stroke ${kind}` }), name);
  return html("p", { class: "legend muted" }, lines.map(entry));
}
