// What the dashboard's forms have in common.

import { html } from "../shared/dom.js";
import { attempt } from "./live.js";

/** Run one action of a form at a time. Its status shows what the action gives back, or the refusal. */
export async function work(form, action) {
  if (form.ariaBusy === "true") return;
  const status = form.querySelector("[role=status]");
  form.ariaBusy = "true";
  status.replaceChildren("Working…");
  await attempt(
    async () => status.replaceChildren(html("span", {}, await action())),
    (reason) => status.replaceChildren(html("span", { class: "notice" }, reason)),
  );
  form.ariaBusy = "false";
}

export function onSubmit(form, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    work(form, () => action(event.submitter));
  };
}
