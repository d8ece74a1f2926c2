// The owner's page: it fetches each part when the project has changed, and hands it to its section.

import { openSession } from "../shared/api.js";
import { byId, fill } from "../shared/dom.js";
import { followActivity } from "./activity.js";
import { drawAssumptions, handleAssumptions, typedCosts } from "./assumptions.js";
import { handleDownloads } from "./downloads.js";
import { drawImpact } from "./impact.js";
import { follow, followSummary, refreshAll } from "./live.js";
import { drawSummary, handleLinks } from "./people.js";
import { drawPoints, handleStrikes } from "./points.js";
import { drawProbabilities, offerClasses } from "./probabilities.js";
import { drawReliance } from "./reliance.js";
import { followReview } from "./review.js";
import { drawScores } from "./scores.js";
import { followTrial } from "./trial.js";
import { drawUploadLimit, handleUploads } from "./uploads.js";

const session = await openSession("owner");
const classes = session.classes.map(({ name }) => name);
let summary, settings, insights;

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
followSummary((fresh) => drawSummary((summary = fresh), classes));
follow(
  () => "settings",
  (fresh) => {
    drawAssumptions((settings = fresh));
    drawUploadLimit(settings);
    drawModel();
  },
);
follow(
  () => "insights",
  (fresh) => {
    insights = fresh;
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
handleDownloads(() => settings?.model_suffix ?? "json");
for (const id of ["curve-metric", "watched-class", "scored-class", "threshold", "cost-fields"]) byId(id).oninput = drawModel;
refreshAll();
