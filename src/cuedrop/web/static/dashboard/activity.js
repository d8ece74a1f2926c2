// The latest answers and the notes, a page at a time.

import { follow, onButton, redraw } from "./live.js";
import { muted, pager, rowName, table } from "./parts.js";

const PAGE_SIZE = 20;

const whyHidden = ({ reason, revealed }) => (revealed ? `${reason} They asked to see more.` : reason);

/** `totals()` gives the latest summary, which knows how long the lists are. */
export function followActivity(totals) {
  followList("notes", "notes", "Note", ({ note }) => note, totals);
  followList("latest", "answers", "What was hidden, and why", whyHidden, totals);
}

function followList(id, route, heading, lastCell, totals) {
  let offset = 0;
  let totalThen = 0;
  // New lines come in at the top, and must not push those that were read onto a later page.
  const totalNow = () => totals()?.[route] ?? 0;
  const start = () => offset && Math.max(offset + totalNow() - totalThen, 0);
  const line = (answer) => [
    new Date(answer.at).toLocaleString([], { dateStyle: "short", timeStyle: "short" }),
    answer.annotator,
    rowName(answer),
    answer.label ?? "(no answer)",
    lastCell(answer),
  ];
  function draw(answers) {
    if (!answers.length) return offset ? turnTo(0) : redraw(id, muted("None yet."));
    [offset, totalThen] = [start(), totalNow()];
    const total = Math.max(totalThen, offset + answers.length);
    redraw(
      id,
      table(`The latest ${route}`, ["When", "Who", "Row", "Answer", heading], answers.map(line), answers.map((one) => one.id)),
      pager({ offset, shown: answers.length, total, size: PAGE_SIZE }),
    );
  }
  const refresh = follow(() => `${route}?limit=${PAGE_SIZE}&offset=${start()}`, draw);
  function turnTo(wanted) {
    offset = wanted;
    return refresh();
  }
  onButton(id, async (button) => {
    await turnTo(Number(button.dataset.offset));
    document.querySelector(`#${id} .scroll`)?.scrollTo(0, 0);
  });
}
