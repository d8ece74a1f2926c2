// Files that come in (rows and outcomes) and files that go out.

import { Refusal, reportTrouble, request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onSubmit, work } from "./forms.js";
import { attempt, onButton, refreshAll } from "./live.js";
import { count, counted, table } from "./parts.js";

const MEGABYTE = 1e6;

let [sizeLimit, modelSuffix] = [Infinity, "json"];

export function drawLimits({ upload_limit, model_suffix }) {
  [sizeLimit, modelSuffix] = [upload_limit, model_suffix];
  for (const note of document.querySelectorAll(".upload-limit")) {
    note.textContent = `It may be CSV, Excel, Parquet or JSON Lines, of up to ${count(sizeLimit / MEGABYTE)} MB.`;
  }
}

export function handleFiles(classes) {
  handleRows();
  handleOutcomes(classes);
  handleLookups();
  onButton("exports", (button) => {
    const file = `${button.value}.${{ model: modelSuffix, backup: "cuedrop" }[button.value] ?? byId("format").value}`;
    reportTrouble("");
    button.ariaDisabled = "true";
    attempt(() => download(`export/${file}`, file)).finally(() => (button.ariaDisabled = "false"));
  });
}

export async function download(route, name, body) {
  const contents = await request(`owner/${route}`, { body, read: (response) => response.blob() });
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function upload(route, input, options = {}) {
  const [file] = byId(input).files;
  if (file.size > sizeLimit) {
    const detail = `${file.name} is larger than the ${count(sizeLimit / MEGABYTE)} MB that this page takes. Use \`cuedrop add\` or \`cuedrop outcomes\` instead.`;
    throw new Refusal(413, { code: "invalid", detail });
  }
  return request(`owner/${route}?${new URLSearchParams({ name: file.name, ...options })}`, { body: file });
}

function report({ message, warnings }) {
  refreshAll();
  return [message, ...warnings.map((text) => html("span", { class: "notice" }, text))];
}

function handleRows() {
  onSubmit(byId("rows-form"), async () => {
    const added = await upload("rows", "rows-file");
    byId("rows-form").reset();
    return report(added);
  });
}

function handleOutcomes(classes) {
  const form = byId("outcomes-form");
  let column;

  function choose(chosen) {
    column = chosen;
    fill("spellings", (column?.spellings ?? []).flatMap((spelling) => spellingFields(spelling, classes)));
  }
  function offer(columns) {
    const onchange = ({ target }) => choose(columns[target.selectedIndex - 1]);
    const options = columns.map(({ name }) => html("option", {}, name));
    const select = html("select", { required: "", onchange }, html("option", { value: "" }, "Choose…"), options);
    const likely = columns.filter(({ spellings }) => spellings.some(({ label }) => label !== null));
    choose(likely.length === 1 ? likely[0] : undefined);
    select.selectedIndex = columns.indexOf(column) + 1;
    fill("outcome-column", columns.length > 0 && html("label", { class: "controls" }, "Column of outcomes", select));
  }

  byId("outcomes-file").onchange = ({ target }) => {
    offer([]);
    if (target.files.length) work(form, async () => offer(await upload("columns", "outcomes-file")));
  };
  onSubmit(form, async () => {
    if (!column) return offer(await upload("columns", "outcomes-file"));
    const chosen = [...byId("spellings").querySelectorAll("select")].map((select) => classes[select.value] ?? null);
    const mapping = Object.fromEntries(column.spellings.map(({ text }, place) => [text, chosen[place]]));
    const added = await upload("outcomes", "outcomes-file", { label: column.name, mapping: JSON.stringify(mapping) });
    form.reset();
    offer([]);
    return report(added);
  });
}

function spellingFields({ text, rows, label }, classes) {
  const option = (value, words) => html("option", { value }, words);
  const options = [option("", "Choose…"), ...classes.map((name, place) => option(place, name)), option("none", "no outcome yet")];
  const select = html("select", { required: "", "aria-label": `What “${text}” means` }, options);
  select.selectedIndex = classes.indexOf(label) + 1;
  return [html("span", {}, `“${text}” in ${counted(rows, "row")} means`), html("span", {}, select)];
}

function handleLookups() {
  onSubmit(byId("lookups-form"), async ({ value: kind }) => {
    const body = { kind, count: byId("lookup-count").valueAsNumber };
    const { columns, rows } = await request("owner/lookups", { body });
    const onclick = () => attempt(() => download(`lookups/${byId("format").value}`, `${kind}-rows.${byId("format").value}`, body));
    fill("lookups", table(`The ${kind} rows`, columns, rows), html("p", { class: "controls" }, html("button", { onclick }, "Download this list")));
    return `Look up ${rows.length === 1 ? "this" : "these"} ${counted(rows.length, `${kind} row`)}. Fill in the column “outcome” of the list, and add it under “Add true outcomes”.`;
  });
}
