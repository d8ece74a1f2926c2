// What the owner settles: the base rate, the costs of mistakes, the favourable class, and whether people are interviewed.

import { Refusal, request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onSubmit } from "./forms.js";
import { refreshAll } from "./live.js";
import { swatch } from "./parts.js";

const inputs = (id) => [...byId(id).querySelectorAll("input")];
const drawn = {};

/** Fields are filled again only when the saved value has changed, so that typing is never lost. */
export function drawAssumptions({ classes, base_rate, costs, interview, favourable }) {
  if (drawn.favourable !== favourable) offerFavourable(classes, (drawn.favourable = favourable));
  if (drawn.interview !== interview) byId("interview").checked = drawn.interview = interview;
  const rates = new Map(Object.entries(base_rate ?? {}).map(([name, rate]) => [name, [rate].flat()]));
  // The commonest class gets the rest, so that changing another needs no sums.
  if (rates.size === classes.length && [...rates.values()].every((ends) => ends.length === 1)) {
    rates.delete(classes.reduce((most, name) => (rates.get(name)[0] > rates.get(most)[0] ? name : most)));
  }
  const saved = new Map(Object.entries(costs ?? {}));
  drawFields("rate-fields", base_rate, classes, (name) => rateFields(name, rates.get(name) ?? []));
  drawFields("cost-fields", costs, classes, (name) => numberField(`Cost of a mistake on ${name}`, saved.get(name) ?? 1, { required: "" }));
}

function offerFavourable(classes, saved) {
  fill("favourable", classes.map((name) => html("option", { value: name }, name)));
  byId("favourable").value = saved;
}

function drawFields(id, saved, classes, fields) {
  if (drawn[id] === JSON.stringify(saved)) return;
  drawn[id] = JSON.stringify(saved);
  fill(id, classes.flatMap((name, place) => [html("span", {}, swatch(place), name), html("span", {}, fields(name))]));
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
  async function save(body) {
    await request("owner/settings", { body });
    refreshAll();
    return "Saved.";
  }
  onSubmit(byId("rate-form"), () => save({ base_rate: typedRates(classes) }));
  onSubmit(byId("cost-form"), () => save({ costs: typedCosts(classes) ?? refuse("Every cost must be above 0.") }));
  onSubmit(byId("favourable-form"), () => save({ favourable: byId("favourable").value }));
  onSubmit(byId("interview-form"), () => save({ interview: byId("interview").checked }));
}
