// Drawing the interview: a line for each attribute, and beside them what has been said so far.

import { byId, fill, html, show } from "../../shared/dom.js";
import { write } from "../redraw.js";
import { matches } from "./chips.js";
import { drawPick } from "./pick.js";
import { inWords } from "./picks.js";
import { spread } from "./spread.js";

const MOST_WITHOUT_FILTER = 8;

let drawnDraft = null; // The form is built once for a draft, so that typing never loses the focus.
const pickElements = new WeakMap();

export function drawInterview(work) {
  const { interview, isInterviewing, session } = work;
  const draft = isInterviewing ? interview.draft : null;
  document.body.classList.toggle("interviewing", isInterviewing);
  show("open-interview", session.has_interview && !isInterviewing && !work.needsConsent);
  show("interview", draft);
  show("interview-actions", draft || (isInterviewing && work.courier.trouble));
  show("save-interview", draft);
  write("save-interview-text", interview.isDue ? "Save and start" : "Save");
  write("leave-interview", interview.isDue ? "Skip this step" : "Cancel");
  if (draft && draft !== drawnDraft) build(work);
  drawnDraft = draft;
}

/** Save, or else lead to the first thing that is unfinished. */
export function saveInterview(work) {
  const { interview } = work;
  if (!interview.draft) return;
  const faulty = interview.draft.picks.filter((pick) => interview.faultOf(pick));
  if (faulty.length === 0) return work.saveInterview();
  filterAttributes("");
  for (const pick of faulty) faultLine(pick).textContent = interview.faultOf(pick);
  const first = pickElements.get(faulty[0]);
  (first.querySelector("input:checked") ?? first.querySelector("input")).focus({ preventScroll: true });
  first.scrollIntoView({ block: "center" });
}

export function filterAttributes(sought) {
  if (byId("filter").value !== sought) byId("filter").value = sought;
  const lines = [...byId("cue-list").children];
  for (const line of lines) line.hidden = !matches(line.querySelector(".tick").textContent, sought);
  show("no-match", lines.every((line) => line.hidden));
  if (byId("cue-list").getBoundingClientRect().top < 0) byId("cue-list").scrollIntoView();
}

/** These stand in for the rows' keys. Only Ctrl+Enter does more than move the focus. */
export function onInterviewKey(event, work) {
  const { key, target } = event;
  if (event.isComposing) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) saveInterview(work);
  else if (key === "Enter" && target === byId("filter")) byId("cue-list").querySelector("li:not([hidden]) input")?.focus();
  else if (key === "Escape" && !(target.type === "search" && target.value)) byId("leave-interview").focus();
  else if (key === "/" && !target.matches("[type=search], [type^=date]")) findAnother();
  else return;
  event.preventDefault();
}

function findAnother() {
  byId("filter").focus();
  byId("filter").select();
}

const faultLine = (pick) => pickElements.get(pick).querySelector(".fault");

function build(work) {
  const { attributes } = work.interview;
  const explained = work.session.classes.filter(({ meaning }) => meaning);
  fill("interview-meanings", explained.map(({ name, meaning }) => html("div", {}, html("dt", {}, name), html("dd", {}, meaning))));
  fill("cue-list", [...attributes.values()].map((attribute, place) => line(attribute, `spread-${place}`, work)));
  show("filter-bar", attributes.size > MOST_WITHOUT_FILTER);
  byId("filter").placeholder = `Find among ${attributes.size} attributes`;
  filterAttributes("");
  drawSaid(work);
  scrollTo(0, 0);
  byId("interview").focus({ preventScroll: true });
}

function line(attribute, spreadId, work) {
  const { interview, session } = work;
  const { name, description, unit } = attribute;
  const picks = html("div", { class: "picks", role: "group", "aria-label": name });
  const tick = html("input", { type: "checkbox", "aria-describedby": spreadId });

  const edit = (change) => {
    change();
    drawPicks();
    drawSaid(work);
  };
  const button = (words, change) => {
    const onclick = () => {
      edit(change);
      [...picks.querySelectorAll(".pick")].at(-1).querySelector("input").focus();
    };
    return html("button", { class: "quiet", onclick }, words);
  };
  function drawPicks() {
    const own = interview.picksOf(name);
    tick.checked = own.length > 0;
    picks.hidden = !tick.checked;
    picks.replaceChildren(...own.map((pick) => pickElement(pick, attribute, work)));
    if (own.length > 1) for (const pick of own) pickElements.get(pick).append(button("Remove", () => interview.remove(pick)));
    if (own.length < session.classes.length) picks.append(button("+ Other values point to another answer", () => interview.add(name)));
  }
  tick.addEventListener("change", () => edit(() => (tick.checked ? interview.add(name) : interview.remove(...interview.picksOf(name)))));
  drawPicks();

  const about = [description, unit && `in ${unit}`].filter(Boolean).join(" · ");
  const title = html("span", {}, html("bdi", {}, name), about && [" ", html("small", {}, about)]);
  return html("li", {}, html("label", { class: "tick" }, tick, title), spread(attribute, spreadId), picks);
}

function pickElement(pick, attribute, work) {
  const { interview, session } = work;
  const change = (fields) => {
    interview.change(pick, fields);
    for (const one of interview.picksOf(pick.attribute)) faultLine(one).textContent &&= interview.faultOf(one);
    drawSaid(work);
  };
  pickElements.set(pick, drawPick(pick, attribute, session.classes, change));
  return pickElements.get(pick);
}

function drawSaid({ interview, session }) {
  const finished = interview.draft.picks.filter((pick) => !interview.faultOf(pick));
  const said = ({ name }) => {
    const own = finished.filter(({ label }) => label === name);
    const lines = own.map((pick) => html("dd", {}, inWords(pick, interview.attributes.get(pick.attribute))));
    return own.length > 0 && html("div", {}, html("dt", {}, `Points to ${name}`), lines);
  };
  fill("said", session.classes.map(said));
  const count = new Set(interview.draft.picks.map(({ attribute }) => attribute)).size;
  write("ticked", count ? `${count} ticked` : "");
}
