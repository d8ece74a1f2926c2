"""How the work is going."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from cuedrop.audit import Audit, Finding
from cuedrop.audit.findings import Disagreement
from cuedrop.evaluation.impact import Impact
from cuedrop.projects import Evaluation, Project, Summary
from cuedrop.projects.analysis.charts import Charts
from cuedrop.projects.analysis.scores.curves import CurvePoint
from cuedrop.projects.analysis.scores.stopping import Stopping
from cuedrop.projects.analysis.summary import Answer
from cuedrop.web.routes.context import ServedProject

router = APIRouter()

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, description="How many to leave out at the start.")]


class InsightsView(BaseModel):
    """With two classes a feature has one weight, and a positive one favours the second class."""

    answers: int
    audit: list[Finding]
    disagreements: tuple[Disagreement, ...]
    weights: Mapping[str, tuple[float, ...]]
    curve: tuple[CurvePoint, ...]
    stopping: Stopping
    evaluation: Evaluation | None
    calibrated: bool | None
    scorecard: Charts | None
    impact: Impact | None


@router.get("/summary")
def summary(project: ServedProject) -> Summary:
    """Each person's progress and accuracy, the balance of the classes, and agreement."""
    return project.summary()


@router.get("/insights")
def insights(project: ServedProject) -> InsightsView:
    """Scores, their curve, advice on stopping, the audit, the points and the groups. Slow."""
    found = project.in_background(Project.insights)
    audit = found.audit or Audit(())
    return InsightsView.model_validate(
        vars(found) | {"audit": list(audit), "disagreements": audit.disagreements}
    )


@router.get("/answers")
def answers(project: ServedProject, limit: Limit = 50, offset: Offset = 0) -> list[Answer]:
    """Everyone's latest answers, with their notes and the reason for each mask."""
    return project.answers(limit=limit, offset=offset)


@router.get("/notes")
def notes(project: ServedProject, limit: Limit = 50, offset: Offset = 0) -> list[Answer]:
    """The latest queries that have a note, skipped ones too."""
    return project.notes(limit=limit, offset=offset)
