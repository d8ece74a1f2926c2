// What the owner settles: the base rate, the costs of mistakes, the favourable class, and whether people are interviewed.

import { Refusal, request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onSubmit } from "./forms.js";
import { redraw, refreshAll } from "./live.js";
import { swatch } from "./parts.js";

const inputs = (id) => [...byId(id).querySelectorAll("input")];
const drawn = {};
const edited = new Set(); // The forms that have been changed since they were last sent.

export function drawAssumptions({ classes, base_rate, costs, interview, favourable }) {
  drawForm("favourable-form", favourable, () => offerFavourable(classes, favourable));
  drawForm("interview-form", interview, () => (byId("interview").checked = interview));
  const rates = new Map(Object.entries(base_rate ?? {}).map(([name, rate]) => [name, [rate].flat()]));
  // The commonest class gets the rest, so that changing another needs no sums.
  if (rates.size === classes.length && [...rates.values()].every((ends) => ends.length === 1)) {
    rates.delete(classes.reduce((most, name) => (rates.get(name)[0] > rates.get(most)[0] ? name : most)));
  }
  const saved = new Map(Object.entries(costs ?? {}));
  const costField = (name) => numberField(`Cost of a mistake on ${name}`, saved.get(name) ?? 1, { required: "" });
  drawForm("rate-form", base_rate, () => drawFields("rate-fields", classes, (name) => rateFields(name, rates.get(name) ?? [])));
  drawForm("cost-form", costs, () => drawFields("cost-fields", classes, costField));
}

/** Only when the saved value has changed, and never over what the owner has typed since. */
function drawForm(id, saved, draw) {
  if (edited.has(id) || drawn[id] === JSON.stringify(saved)) return;
  drawn[id] = JSON.stringify(saved);
  draw();
}

function offerFavourable(classes, saved) {
  fill("favourable", classes.map((name) => html("option", { value: name }, name)));
  byId("favourable").value = saved;
}

function drawFields(id, classes, fields) {
  redraw(id, classes.flatMap((name, place) => [html("span", {}, swatch(place), name), html("span", {}, fields(name))]));
  byId(id).closest("form").reset(); // The fields stay, and with them the focus, so they must take their new values.
}

const numberField = (label, value, more) => html("input", { type: "number", step: "any", min: 0, value, "aria-label": label, ...more });

function rateFields(name, [low, high]) {
  const field = (label, share) => numberField(label, share ? +(100 * share).toPrecision(10) : "", { max: 100 });
  return [field(`Share of ${name}, in percent`, low), " to ", field(`Highest share of ${name}, if a range`, high), " %"];
}

/** The costs as they stand in the form, saved or not; null while one is not above zero. */
export function typedCosts(classes) {
  const costs = inputs("cost-fields").map((input) => input.valueAsNumber);
  const areUsable = costs.length > 0 && costs.every((cost) => cost > 0);
  return areUsable ? Object.fromEntries(classes.map((name, place) => [name, costs[place]])) : null;
}

function typedRates(classes) {
  const shares = inputs("rate-fields").map((input) => input.valueAsNumber / 100);
  const ends = classes.map((name, place) => [name, shares.slice(2 * place, 2 * place + 2).filter(Number.isFinite)]);
  const given = ends.filter(([, rate]) => rate.length);
  const wrong = given.find(([, rate]) => !(0 < rate[0] && rate[0] <= rate.at(-1) && rate.at(-1) < 1));
  if (wrong) refuse(`The share of “${wrong[0]}” must be above 0% and below 100%, and a range must run from low to high.`);
  return given.length ? Object.fromEntries(given.map(([name, rate]) => [name, rate.length > 1 ? rate : rate[0]])) : null;
}

function refuse(detail) {
  throw new Refusal(422, { code: "invalid", detail });
}

export function handleAssumptions(classes) {
  handleForm("rate-form", () => ({ base_rate: typedRates(classes) }));
  handleForm("cost-form", () => ({ costs: typedCosts(classes) ?? refuse("Every cost must be above 0.") }));
  handleForm("favourable-form", () => ({ favourable: byId("favourable").value }));
  handleForm("interview-form", () => ({ interview: byId("interview").checked }));
}

function handleForm(id, read) {
  byId(id).addEventListener("input", () => edited.add(id));
  onSubmit(byId(id), async () => {
    const body = read();
    edited.delete(id);
    await request("owner/settings", { body });
    refreshAll();
    return "Saved.";
  });
}
