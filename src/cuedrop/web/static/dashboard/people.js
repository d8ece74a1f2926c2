// The counts of answers, the people who gave them, and their links.

import { request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onButton, redraw, refreshAll } from "./live.js";
import { attempt, pin } from "./notices.js";
import { classBar, count, counted, estimate, legend, muted, percent, table, warning } from "./parts.js";

const HEADINGS = ["Name", "Answered", "Right on known outcomes", "Classes", "Hidden lately", "Saw more", "Skipped", "Median time", "Link"];

export function drawSummary({ answers, labelled_rows, rows, taught, held_out, set_aside, class_counts, people, agreement, rulings }, settings) {
  const { classes } = settings;
  redraw(
    "overview",
    html("p", {}, html("span", { class: "figure" }, count(answers)), ` on ${count(labelled_rows)} of ${counted(rows, "row")}`),
    classBar(classes, class_counts),
    legend(classes.map((name) => `${name}: ${count(class_counts[name])}`)),
    taught + held_out > 0 && muted(`Of the true outcomes, ${count(taught)} are taught to the model and ${count(held_out)} are held out to score it.`),
    set_aside > 0 && muted(`Outcomes set aside: ${count(set_aside)}. The model may not learn them, and a score on them would be unfair.`),
  );
  const lines = people.map((person) => personRow(person, classes));
  const isUnmeasured = answers > 0 && people.every(({ accuracy }) => !accuracy);
  redraw(
    "people",
    people.length ? table("Each person's progress", HEADINGS, lines, people.map(({ name }) => name)) : muted("No one has been invited yet."),
    isUnmeasured && muted(howToMeasure(settings, taught + held_out)),
  );
  redraw("agreement", agreement.pairs ? describeAgreement(agreement, rulings) : muted("No row has two opinions yet. ", howToCompare(settings)));
}

function howToMeasure({ spot_checks }, outcomes) {
  if (spot_checks) return outcomes ? "Accuracy appears once a person has answered a spot check." : "The spot checks need true outcomes, and there are none yet.";
  return `To measure each person's accuracy, ${outcomes ? "" : "add true outcomes, and "}slip rows with known outcomes in among theirs: run “cuedrop label” again with --spot-checks 0.1.`;
}

function howToCompare({ shares_rows, in_trial }) {
  if (shares_rows) return "They will come once two people are answering.";
  return !in_trial && "To ask for some, run “cuedrop label” again with --second-opinion 0.1.";
}

function personRow(person, classes) {
  const { name, answered, budget, imported, accuracy } = person;
  const revoke = html("button", { class: "quiet", value: name, "aria-label": `Revoke the links of ${name}` }, "Revoke");
  return [
    name,
    [
      html("span", { class: "whole" }, budget ? `${answered} of ${budget}` : count(answered)),
      budget && html("progress", { max: budget, value: answered, "aria-label": `Progress of ${name}` }),
      imported > 0 && html("small", {}, ` and ${count(imported)} imported`),
    ],
    accuracy ? estimate(accuracy, percent, `, of ${count(accuracy.count)}`) : "–",
    classBar(classes, person.class_counts),
    person.hidden_share === null ? "–" : percent(person.hidden_share),
    count(person.revealed),
    count(person.skipped),
    person.median_seconds === null ? "–" : `${person.median_seconds.toFixed(1)} s`,
    name === "owner" ? "yours" : person.has_link ? revoke : "none",
  ];
}

function describeAgreement({ pairs, agreed, same_mask_pairs, same_mask_agreed, kappa, disputed }, rulings) {
  return [
    html(
      "p",
      {},
      html("span", { class: "figure" }, percent(agreed / pairs)),
      ` of ${counted(pairs, "pair")} of answers agree`,
      kappa !== null && ` (kappa ${kappa.toFixed(2)})`,
    ),
    muted(
      `Where both saw the same attributes: ${count(same_mask_agreed)} of ${count(same_mask_pairs)}. `,
      `Where the masks differed: ${count(agreed - same_mask_agreed)} of ${count(pairs - same_mask_pairs)}. `,
      `People differ on ${counted(disputed, "row")}, and you have made ${counted(rulings, "ruling")}.`,
    ),
  ];
}

export function handleLinks() {
  byId("invite").onsubmit = async (event) => {
    event.preventDefault();
    await attempt(invite, (reason) => fill("invitation", warning(reason)));
    refreshAll();
  };
  onButton("people", async ({ value: name }) => {
    if (!confirm(`End every link of ${name}? Their answers stay.`)) return;
    await attempt(
      () => revoke(name),
      (reason) => {
        const words = `The link of ${name} is still live, as far as this page can tell. ${reason} Try again.`;
        fill("invitation", warning(words));
        pin(words);
      },
    );
    refreshAll();
  });
}

async function invite() {
  const { name, link, notice } = await request("owner/invite", { body: { name: byId("name").value } });
  const field = html("input", { readonly: "", value: link });
  const label = html("label", {}, `The link for ${name}. Copy it now: it cannot be shown again.`, field);
  fill("invitation", notice && warning(notice), label);
  byId("invite").reset();
  field.focus();
  field.select();
}

async function revoke(name) {
  await request("owner/revoke", { body: { name } });
  fill("invitation", html("p", {}, `The links of ${name} no longer work.`));
}
