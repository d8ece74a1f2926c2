// The owner's page: it fetches each part when the project has changed, and hands it to its section.

import { openSession } from "../shared/api.js";
import { byId, fill } from "../shared/dom.js";
import { followActivity } from "./activity.js";
import { drawAssumptions, handleAssumptions, typedCosts } from "./assumptions.js";
import { handleDownloads, offerDownloads } from "./downloads.js";
import { drawImpact } from "./impact.js";
import { follow, followSummary, refreshAll } from "./live.js";
import { leave } from "./notices.js";
import { drawSummary, handleLinks } from "./people.js";
import { drawPoints, handleStrikes } from "./points.js";
import { drawProbabilities, offerClasses } from "./probabilities.js";
import { drawReliance } from "./reliance.js";
import { followReview } from "./review.js";
import { drawScores, drawVerdict } from "./scores.js";
import { followTrial } from "./trial.js";
import { drawUploadLimit, handleUploads } from "./uploads.js";

const session = await openSession("owner");
const classes = session.classes.map(({ name }) => name);
let summary, settings, insights;

function drawProgress() {
  if (!summary || !settings) return;
  drawSummary(summary, settings);
  if (insights) drawVerdict(insights, settings, summary);
}

function drawModel() {
  if (!settings || !insights) return;
  if (insights.evaluation) {
    offerClasses(insights.evaluation, classes);
    drawProbabilities(insights, classes, typedCosts(classes));
  }
  drawScores(insights, settings);
  drawPoints(insights, settings);
  drawImpact(insights, settings);
  drawReliance(insights, settings);
}

fill("title", session.title);
document.title = `Dashboard · ${session.title} · cuedrop`;
new BroadcastChannel("owner-signed-out").onmessage = leave;
followSummary((fresh) => {
  summary = fresh;
  drawProgress();
});
follow(
  () => "settings",
  (fresh) => {
    drawAssumptions((settings = fresh));
    drawUploadLimit(settings);
    offerDownloads(settings);
    drawProgress();
    drawModel();
  },
);
follow(
  () => "insights",
  (fresh) => {
    insights = fresh;
    drawProgress();
    drawModel();
  },
);
followTrial();
followReview(classes);
followActivity(() => summary);

handleAssumptions(classes);
handleStrikes();
handleLinks();
handleUploads(classes);
handleDownloads();
for (const id of ["curve-metric", "watched-class", "scored-class", "threshold", "cost-fields"]) byId(id).oninput = drawModel;
addEventListener("resize", drawModel);
refreshAll();
