// Drawing one pick: which values of an attribute are meant, and the answer that they point to.

import { html } from "../../shared/dom.js";
import { oneOf, someOf } from "./chips.js";
import { LIMITS, hasWords, sideInWords } from "./picks.js";

const nounFor = (attribute) => (hasWords(attribute) ? "word" : "level");

/** `change` takes the fields of the pick that have changed. */
export function drawPick(pick, attribute, classes, change) {
  const details = html("div", { class: "details" });
  const drawDetails = () => details.replaceChildren(...detailsOf(pick, attribute, change).filter(Boolean));
  const chooseWay = (way) => {
    change({ way });
    drawDetails();
  };
  drawDetails();
  const ways = waysFor(attribute, pick);
  const labels = classes.map(({ name }) => [name, name]);
  return html(
    "div",
    { class: "pick" },
    html("span", { class: "lead" }, hasWords(attribute) ? "If it has" : "If it is"),
    html("div", {}, (ways.length > 1 || pick.way !== "choices") && oneOf("Which values", ways, pick.way, chooseWay), details),
    html("span", { class: "lead" }, "that points to"),
    oneOf("Points to", labels, pick.label, (label) => change({ label })),
    html("p", { class: "fault", "aria-live": "polite" }),
  );
}

function waysFor(attribute, pick) {
  const { kind, directions, choices, missing } = attribute;
  const [high, low] = kind === "date" ? ["late", "early"] : ["high", "low"];
  const onAScale = [["high", high], ["low", low], ["extreme", "either extreme"], ["between", "in a range"]];
  const ways = directions.includes("high") ? onAScale : [];
  if (choices.length > 0 || pick.way === "choices") ways.push(["choices", `one of these ${nounFor(attribute)}s`]);
  if (missing !== null || pick.way === "missing" || ways.length === 0) ways.push(["missing", hasWords(attribute) ? "no value" : "missing"]);
  return ways;
}

function detailsOf(pick, attribute, change) {
  if (pick.way === "choices") return someOf(nounFor(attribute), attribute.choices, pick.choices, (choices) => change({ choices }));
  const limits = (LIMITS[pick.way] ?? []).map((side, place) => {
    const joint = place === 0 ? "" : { between: "and ", extreme: "or " }[pick.way];
    const field = limitField(attribute, pick[side], (limit) => change({ [side]: limit }));
    return html("label", { class: "limit" }, joint + sideInWords(side, attribute), field, attribute.unit);
  });
  return [...limits, limits.length > 0 && pick.way !== "between" && html("span", { class: "muted" }, "if you know a limit")];
}

function limitField({ kind, choices }, limit, onChange) {
  // A browser gives "" for what it cannot read, which would pass for no limit.
  const read = ({ target }) => onChange(target.validity.badInput ? "?" : target.value);
  const levels = ["", ...choices.map(({ name }) => name)].map((name) => html("option", { value: name }, name));
  const type = kind === "date" && limit.includes("T") ? "datetime-local" : kind;
  const field =
    kind === "ordered" ? html("select", { onchange: read }, levels) : html("input", { type, step: "any", oninput: read, onkeyup: (event) => event.target.validity.badInput && read(event) });
  field.value = limit;
  return field;
}
