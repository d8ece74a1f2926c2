// The owner's page: it fetches each part when the project has changed, and hands it to its section.

import { openSession, request } from "../shared/api.js";
import { byId, fill } from "../shared/dom.js";
import { followActivity } from "./activity.js";
import { drawAssumptions, handleAssumptions, typedCosts } from "./assumptions.js";
import { handleFiles } from "./files.js";
import { follow, noteRevision, refreshAll } from "./live.js";
import { drawSummary, handleLinks } from "./people.js";
import { drawProbabilities, offerClasses } from "./probabilities.js";
import { drawReliance } from "./reliance.js";
import { followReview } from "./review.js";
import { drawScores } from "./scores.js";

fill("title", (await openSession("owner")).title);
let project = await request("owner/settings");
let summary, insights;
const { classes } = project;

function drawModel() {
  if (insights?.evaluation) {
    offerClasses(insights.evaluation, classes);
    drawProbabilities(insights, classes, typedCosts(classes));
  }
  if (insights) drawScores(insights, project);
}

// The summary is quick, and is always fetched: it says whether anything else has changed.
const refreshSummary = follow(
  () => "summary",
  (fresh) => {
    summary = fresh;
    noteRevision(summary.revision);
    drawSummary(summary, classes);
  },
  () => true,
);
follow(
  () => "settings",
  (fresh) => drawAssumptions((project = fresh)),
);
follow(
  () => "insights",
  (fresh) => {
    insights = fresh;
    drawModel();
    drawReliance(insights, project);
  },
);
followReview(classes);
followActivity(() => summary);

drawAssumptions(project);
handleAssumptions(classes);
handleLinks(refreshSummary);
handleFiles(() => project);
for (const id of ["curve-metric", "watched-class", "threshold", "cost-fields"]) byId(id).oninput = drawModel;
refreshAll();
