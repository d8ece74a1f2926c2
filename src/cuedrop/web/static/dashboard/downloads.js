// Files that go out: the exports, and the lists of rows to look up.

import { request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onSubmit } from "./forms.js";
import { onButton } from "./live.js";
import { attempt } from "./notices.js";
import { counted, table } from "./parts.js";

/** The files of a model depend on its kind. */
export function offerDownloads({ model_suffix, has_points }) {
  byId("model-file").dataset.file = `model.${model_suffix}`;
  for (const part of document.querySelectorAll(".needs-points")) part.hidden = !has_points;
}

export function handleDownloads() {
  handleLookups();
  onButton("exports", (button) => {
    const file = button.dataset.file ?? `${button.value}.${byId("format").value}`;
    const options = file === "model.sql" ? `?dialect=${byId("dialect").value}` : "";
    button.ariaDisabled = "true";
    attempt(() => download(`export/${file}${options}`)).finally(() => (button.ariaDisabled = "false"));
  });
}

/** The server names the file, after the project. */
export async function download(route, { body } = {}) {
  const read = async (response) => [await response.blob(), response.headers.get("Content-Disposition")];
  const [contents, disposition] = await request(`owner/${route}`, { body, read });
  const name = decodeURIComponent(disposition.match(/filename(?:="|\*=utf-8'')([^"]+)/)[1]);
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function handleLookups() {
  onSubmit(byId("lookups-form"), async ({ value: kind }) => {
    const body = { kind, count: byId("lookup-count").valueAsNumber };
    const { columns, rows } = await request("owner/lookups", { body });
    const listed = { kind, rows: rows.map(([row]) => Number(row)) };
    const onclick = () => attempt(() => download(`lookups/${byId("format").value}`, { body: listed }));
    fill("lookups", table(`The ${kind} rows`, columns, rows), html("p", { class: "controls" }, html("button", { onclick }, "Download this list")));
    return `Look up ${rows.length === 1 ? "this" : "these"} ${counted(rows.length, `${kind} row`)}. Fill in the column “outcome” of the list, and add it under “Add true outcomes”.`;
  });
}
