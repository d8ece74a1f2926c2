// The dashboard's counts: answers, people and agreement.

import { classBar, legend, muted, percent, table } from "./charts.js";
import { fill, html } from "../shared/dom.js";

const LISTED_DISAGREEMENTS = 8;

const count = (number) => number.toLocaleString("en");
const rowName = ({ key, row }) => key ?? `row ${row}`;

export function drawSummary(summary, classes, onRevoke) {
  const { answers, labelled_rows, rows, taught, class_counts } = summary;
  fill(
    "overview",
    html("span", { class: "figure" }, count(answers)),
    ` on ${count(labelled_rows)} of ${count(rows)} rows`,
    taught > 0 && `, beside ${count(taught)} known outcomes`,
    classBar(classes, class_counts),
    legend(classes.map((name) => `${name}: ${count(class_counts[name])}`)),
  );
  const headings = ["Name", "Answered", "Classes", "Hidden lately", "Saw more", "Skipped", "Median time", "Link"];
  const people = summary.people.map((person) => personRow(person, classes, onRevoke));
  fill("people", people.length ? table(headings, people) : muted("No one has been invited yet."));
  fill("agreement", agreement(summary.agreement));
}

function personRow(person, classes, onRevoke) {
  const { name, answered, budget, imported } = person;
  const revoke = { class: "quiet", "aria-label": `Revoke the links of ${name}`, onclick: () => onRevoke(name) };
  return [
    html("b", {}, name),
    [
      budget ? `${answered} of ${budget}` : `${answered}`,
      imported > 0 && ` (and ${count(imported)} imported)`,
      budget && html("progress", { max: budget, value: answered, "aria-label": `Progress of ${name}` }),
    ],
    classBar(classes, person.class_counts),
    person.hidden_share === null ? "–" : percent(person.hidden_share),
    person.revealed,
    person.skipped,
    person.median_seconds === null ? "–" : `${person.median_seconds.toFixed(1)} s`,
    name === "owner" ? "yours" : person.has_link ? html("button", revoke, "Revoke") : "none",
  ];
}

function agreement({ pairs, agreed, same_mask_pairs, same_mask_agreed, kappa, disagreements }) {
  if (!pairs) return muted("No row has two opinions yet. Ask for some with --second-opinion 0.1.");
  const rows = disagreements.slice(0, LISTED_DISAGREEMENTS).map((shared) => [
    rowName(shared),
    shared.opinions.map(({ annotator, label }) => `${annotator}: ${label}`).join("; "),
    shared.masks_differ ? "different" : "the same",
  ]);
  return [
    html("span", { class: "figure" }, percent(agreed / pairs)),
    ` of ${count(pairs)} pairs of answers agree`,
    kappa !== null && ` (kappa ${kappa.toFixed(2)})`,
    muted(
      `Where both saw the same attributes: ${same_mask_agreed} of ${same_mask_pairs}. `,
      `Where the masks differed: ${agreed - same_mask_agreed} of ${pairs - same_mask_pairs}.`,
    ),
    rows.length > 0 && table(["Disputed", "Answers", "They saw"], rows),
  ];
}

const facts = (answer) => [
  new Date(answer.at).toLocaleString([], { dateStyle: "short", timeStyle: "short" }),
  answer.annotator,
  rowName(answer),
  answer.label ?? "(none)",
];

function drawList(id, heading, answers, last) {
  const rows = answers.map((answer) => [...facts(answer), last(answer)]);
  fill(id, rows.length ? table(["When", "Who", "Row", "Answer", heading], rows) : muted("None yet."));
}

export function drawLatest(answers) {
  const why = ({ reason, revealed }) => (revealed ? `${reason} They asked to see more.` : reason);
  drawList("latest", "What was hidden, and why", answers, why);
}

export function drawNotes(answers) {
  drawList("notes", "Note", answers, ({ note }) => note);
}
