// Files that come in. Each is checked first, added only when the owner says so, and can be withdrawn.

import { Refusal, request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onSubmit, work } from "./forms.js";
import { follow, onButton, redraw, refreshAll } from "./live.js";
import { count, counted, muted, table } from "./parts.js";

const MEGABYTE = 1e6;

let sizeLimit = Infinity;

export function drawUploadLimit({ upload_limit }) {
  sizeLimit = upload_limit;
  for (const note of document.querySelectorAll(".upload-limit")) {
    note.textContent = `It may be CSV, Excel, Parquet or JSON Lines, of up to ${count(sizeLimit / MEGABYTE)} MB.`;
  }
}

export function handleUploads(classes) {
  handleRows();
  handleOutcomes(classes);
  followBatches();
}

/** The chosen file as it is now, so that what is added is what was checked. */
async function chosenFile(input) {
  const [file] = byId(input).files;
  const refuse = (detail) => new Refusal(0, { code: "invalid", detail });
  if (file.size > sizeLimit) {
    throw refuse(`${file.name} is larger than the ${count(sizeLimit / MEGABYTE)} MB that this page takes. Use \`cuedrop add\` or \`cuedrop outcomes\` instead.`);
  }
  const contents = await file.arrayBuffer().catch(() => {
    byId(input).value = ""; // Or choosing the same file again would count as no change.
    throw refuse(`${file.name} has changed since you chose it. Choose it again.`);
  });
  return new File([contents], file.name);
}

function upload(route, file, options = {}) {
  const given = Object.entries({ name: file.name, ...options }).filter(([, value]) => value !== "");
  return request(`owner/${route}?${new URLSearchParams(given)}`, { body: file });
}

const told = ({ message, warnings }) => [message, ...warnings.map((text) => html("span", { class: "notice" }, text))];

/** Say what the upload would do, and offer the button that does it. */
async function preview(form, route, options, words) {
  const file = await chosenFile(`${route}-file`);
  const expected = await upload(route, file, { ...options, dry_run: true });
  async function add() {
    const added = await upload(route, file, options);
    form.reset();
    refreshAll();
    return ["Added. ", ...told(added)];
  }
  const button = html("button", { type: "button", class: "go-ahead", onclick: () => work(form, add) }, words);
  return ["Nothing has changed yet. If you go ahead: ", ...told(expected), html("span", { class: "controls" }, button)];
}

function handleRows() {
  const form = byId("rows-form");
  onSubmit(form, () => preview(form, "rows", { alike: byId("alike").value }, "Add the rows"));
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
    choose(columns.find(({ is_truth }) => is_truth));
    select.selectedIndex = columns.indexOf(column) + 1;
    fill("outcome-column", columns.length > 0 && html("label", { class: "controls" }, "Column of outcomes", select));
  }
  async function readColumns() {
    const [file] = byId("outcomes-file").files;
    const columns = await upload("columns", await chosenFile("outcomes-file"));
    if (file === byId("outcomes-file").files[0]) offer(columns);
  }

  form.onreset = () => offer([]);
  byId("outcomes-file").onchange = ({ target }) => {
    offer([]);
    if (target.files.length) work(form, readColumns);
  };
  onSubmit(form, () => {
    if (!column) return readColumns();
    const chosen = [...byId("spellings").querySelectorAll("select")].map((select) => classes[select.value] ?? null);
    const mapping = JSON.stringify(Object.fromEntries(column.spellings.map(({ text }, place) => [text, chosen[place]])));
    return preview(form, "outcomes", { label: column.name, mapping, match: byId("match").value }, "Add the outcomes");
  });
}

function spellingFields({ text, rows, label }, classes) {
  const option = (value, words) => html("option", { value }, words);
  const options = [option("", "Choose…"), ...classes.map((name, place) => option(place, name)), option("none", "no outcome yet")];
  const select = html("select", { required: "", "aria-label": `What “${text}” means` }, options);
  select.selectedIndex = classes.indexOf(label) + 1;
  return [html("span", {}, `“${text}” in ${counted(rows, "row")} means`), html("span", {}, select)];
}

function followBatches() {
  const when = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  function line({ batch, kind, name, lines, added_at, withdrawn_at }) {
    const button = html("button", { type: "button", value: batch, "aria-label": `Withdraw batch ${batch}` }, "Withdraw");
    return [String(batch), name ?? "–", kind, count(lines), when(added_at), withdrawn_at ? `Withdrawn ${when(withdrawn_at)}` : button];
  }
  function draw(batches) {
    const latestFirst = batches.toReversed();
    const headings = ["Batch", "File", "Holds", "Lines", "Added", "Withdrawal"];
    const listed = table("Files that came in", headings, latestFirst.map(line), latestFirst.map(({ batch }) => batch));
    redraw("batches", batches.length ? listed : muted("No file has come in since the project began."));
  }
  follow(() => "batches", draw);
  onButton("batches", ({ value }) => {
    if (!confirm(`Withdraw batch ${value}? You can undo this by adding its file again.`)) return;
    work(byId("batches-form"), async () => {
      const done = await request("owner/withdraw", { body: { batch: Number(value) } });
      refreshAll();
      return done.message;
    });
  });
}
