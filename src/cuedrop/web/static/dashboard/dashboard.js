// The owner's page: it keeps its numbers fresh, and makes links and exports.

import { Refusal, openSession, reportTrouble, request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { drawInsights } from "./insights.js";
import { drawLatest, drawNotes, drawSummary } from "./summary.js";

const SUMMARY_MS = 4_000;
const INSIGHTS_MS = 20_000; // They take the server a while, which annotators should not feel.

/** Give a function that fetches a route, and draws it if it has changed. It also runs by itself. */
function follow(path, draw, pause) {
  let drawn, problem;
  async function refresh() {
    try {
      const fresh = await request(`owner/${path}`);
      if (JSON.stringify(fresh) !== drawn) draw(fresh);
      drawn = JSON.stringify(fresh);
      if (byId("trouble").textContent === problem) reportTrouble("");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      reportTrouble((problem = `${error.message} These numbers may be out of date.`));
    }
  }
  async function repeat() {
    if (!document.hidden || !drawn) await refresh();
    setTimeout(repeat, pause);
  }
  repeat();
  return refresh;
}

async function attempt(action) {
  reportTrouble("");
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reportTrouble(error.message);
  }
}

async function invite() {
  const { name, link } = await request("owner/invite", { body: { name: byId("name").value } });
  const field = html("input", { readonly: "", value: link });
  fill("invitation", html("label", {}, `The link for ${name}. Copy it now: it cannot be shown again.`, field));
  byId("invite").reset();
  field.focus();
  field.select();
  await refreshSummary();
}

async function revoke(name) {
  if (!confirm(`End every link of ${name}? Their answers stay.`)) return;
  await request("owner/revoke", { body: { name } });
  fill("invitation", `The links of ${name} no longer work.`);
  await refreshSummary();
}

async function download(part) {
  const file = `${part}.${part === "model" ? "json" : byId("format").value}`;
  const contents = await request(`owner/export/${file}`, { read: (response) => response.blob() });
  const href = URL.createObjectURL(contents);
  html("a", { href, download: file }).click();
  URL.revokeObjectURL(href);
}

const session = await openSession("owner");
const classes = session.classes.map(({ name }) => name);
fill("title", session.title);

const onRevoke = (name) => attempt(() => revoke(name));
const refreshSummary = follow("summary", (summary) => drawSummary(summary, classes, onRevoke), SUMMARY_MS);
follow("answers?limit=100", drawLatest, SUMMARY_MS);
follow("notes?limit=500", drawNotes, SUMMARY_MS);
follow("insights", (insights) => drawInsights(insights, classes), INSIGHTS_MS);

byId("invite").onsubmit = (event) => {
  event.preventDefault();
  attempt(invite);
};
for (const button of byId("exports").querySelectorAll("button")) {
  button.onclick = () => attempt(() => download(button.value));
}
