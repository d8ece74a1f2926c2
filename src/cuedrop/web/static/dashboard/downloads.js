// Files that go out: the exports, and the lists of rows to look up.

import { reportTrouble, request } from "../shared/api.js";
import { byId, fill, html } from "../shared/dom.js";
import { onSubmit } from "./forms.js";
import { attempt, onButton } from "./live.js";
import { counted, table } from "./parts.js";

/** `modelSuffix()` gives the kind of file that the project's model needs. */
export function handleDownloads(modelSuffix) {
  handleLookups();
  onButton("exports", (button) => {
    const suffix = button.value === "model" ? modelSuffix() : byId("format").value;
    const file = button.dataset.file ?? `${button.value}.${suffix}`;
    const options = file === "model.sql" ? `?dialect=${byId("dialect").value}` : "";
    reportTrouble("");
    button.ariaDisabled = "true";
    attempt(() => download(`export/${file}${options}`, file)).finally(() => (button.ariaDisabled = "false"));
  });
}

export async function download(route, name, body) {
  const contents = await request(`owner/${route}`, { body, read: (response) => response.blob() });
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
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
