// What the dashboard's forms have in common.

import { html } from "../shared/dom.js";
import { attempt } from "./notices.js";

const latest = new WeakMap();

/** The form's status shows what its latest action gives back, or the refusal. */
export async function work(form, action) {
  const [status, mine] = [form.querySelector("[role=status]"), Symbol()];
  let said;
  latest.set(form, mine);
  form.ariaBusy = "true";
  status.replaceChildren("Working…");
  await attempt(
    async () => (said = html("span", {}, await action())),
    (reason) => (said = html("span", { class: "notice" }, reason)),
  );
  if (latest.get(form) !== mine) return;
  status.replaceChildren(said);
  form.ariaBusy = "false";
}

/** What the status says holds only for the fields as they were, so a change of any clears it. */
export function onSubmit(form, action) {
  form.addEventListener("input", () => {
    latest.delete(form);
    form.querySelector("[role=status]").replaceChildren();
    form.ariaBusy = "false";
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    if (form.ariaBusy !== "true") work(form, () => action(event.submitter));
  };
}
