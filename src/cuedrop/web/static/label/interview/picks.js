// A statement as the form holds it. A pick is one direction of one attribute, and may be unfinished:
// `{attribute, way, above, below, choices, label}`. Its limits are text, and "" where there is none.

/** For each way, the limits that it takes, in the order in which they are read out. */
export const LIMITS = { high: ["above"], low: ["below"], extreme: ["below", "above"], between: ["above", "below"] };

export const hasWords = ({ kind }) => kind === "list" || kind === "text";

export function newPick({ name, directions, choices }) {
  const way = !directions.includes("high") && choices.length > 0 ? "choices" : null;
  return { attribute: name, way, above: "", below: "", choices: [], label: null };
}

/** `attributes` is a Map by name, here and below. */
export function picksOf(cues, attributes) {
  return Object.entries(cues).flatMap(([label, own]) =>
    Object.entries(own).map(([name, direction]) => {
      const attribute = attributes.get(name);
      return { ...newPick(attribute), label, ...fieldsOf(direction, attribute) };
    }),
  );
}

function fieldsOf(direction, attribute) {
  if (typeof direction === "string") return { way: direction };
  if (Array.isArray(direction)) return { way: "choices", choices: [...direction] };
  const [above, below] = [direction.above, direction.below].map((limit) => String(limit ?? ""));
  if (!above || !below) return { way: above ? "high" : "low", above, below };
  return { way: rank(above, attribute) < rank(below, attribute) ? "between" : "extreme", above, below };
}

export function cuesOf(picks, attributes) {
  const entry = (pick) => [pick.attribute, directionOf(pick, attributes.get(pick.attribute))];
  const own = (label) => Object.fromEntries(picks.filter((pick) => pick.label === label).map(entry));
  return Object.fromEntries(picks.map(({ label }) => [label, own(label)]));
}

const givenLimits = (pick) => (LIMITS[pick.way] ?? []).filter((side) => pick[side] !== "");

function directionOf(pick, { kind }) {
  if (pick.way === "choices") return pick.choices.toSorted();
  const limits = givenLimits(pick).map((side) => [side, kind === "number" ? Number(pick[side]) : pick[side]]);
  return limits.length > 0 ? Object.fromEntries(limits) : pick.way;
}

function rank(limit, { kind, choices }) {
  if (kind === "ordered") return choices.findIndex(({ name }) => name === limit);
  return kind === "date" ? Date.parse(limit) : Number(limit);
}

/** What keeps a pick from being saved, if anything. `siblings` are its attribute's picks. */
export function faultOf(pick, attribute, siblings, classCount) {
  if (!pick.way) return "Choose which values you mean.";
  if (pick.way === "choices" && pick.choices.length === 0) return "Choose at least one value.";
  const fault = faultOfLimits(pick, attribute);
  if (fault) return fault;
  if (pick.label === null) return "Choose the answer that this points to.";
  if (siblings.find(({ label }) => label === pick.label) !== pick) return `Only one line can point to “${pick.label}”.`;
  const meant = new Set(siblings.map((one) => JSON.stringify(directionOf(one, attribute))));
  return siblings.length === classCount && meant.size === 1 ? "The same values cannot point to every answer." : "";
}

function faultOfLimits(pick, attribute) {
  const ranks = givenLimits(pick).map((side) => rank(pick[side], attribute));
  if (!ranks.every(Number.isFinite)) return `A limit must be a ${attribute.kind}.`;
  if (pick.way === "between" && ranks.length < 2) return "Give both limits.";
  if (pick.way === "extreme" && ranks.length === 1) return "Give both limits, or neither.";
  return ranks[0] >= ranks[1] ? "The first limit must be lower than the second." : "";
}

export const sideInWords = (side, { kind }) => (kind === "date" ? { above: "after", below: "before" }[side] : side);

/** For example: income is below 30. */
export function inWords(pick, attribute) {
  if (pick.way === "choices") return `${pick.attribute} ${hasWords(attribute) ? "mentions" : "is"} ${pick.choices.join(" or ")}`;
  const limits = givenLimits(pick).map((side) => `${sideInWords(side, attribute)} ${pick[side]}`);
  const dated = attribute.kind === "date" && { high: "late", low: "early", extreme: "very early or very late" }[pick.way];
  const plain = dated || (pick.way === "extreme" ? "very low or very high" : pick.way);
  return `${pick.attribute} is ${limits.join(pick.way === "between" ? " and " : " or ") || plain}`;
}
