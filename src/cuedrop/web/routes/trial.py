"""The owner's routes for a project's trial."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from cuedrop.evaluation import METRICS
from cuedrop.trials import TrialResult
from cuedrop.trials.comparison import Verdict
from cuedrop.web.routes.context import OWNER_ONLY, ServedProject

router = APIRouter(prefix="/owner/trial", tags=["owner"], dependencies=[OWNER_ONLY])


class TrialView(BaseModel):
    verdict: Verdict
    sentences: list[str]
    score: str
    """The main score's name, in words."""
    result: TrialResult
    going_on_with: list[str]
    """Once the trial has ended, the arms that ask as the project now does."""


class Choice(BaseModel):
    arm: str


@router.get("")
def trial(project: ServedProject) -> TrialView | None:
    """The trial's progress, and its result once all answers are in. Null without a trial."""
    settings = project.settings
    if not settings.trial:
        return None
    result, asking = project.trial(), (settings.hiding, settings.sampler)
    alike = [arm.name for arm in result.plan.arms if (arm.hiding, arm.sampler) == asking]
    return TrialView(
        verdict=result.verdict,
        sentences=result.sentences,
        score=METRICS[result.plan.score].title,
        result=result,
        going_on_with=alike if result.arms else [],
    )


@router.get("/report.html", response_class=HTMLResponse)
def report(project: ServedProject) -> HTMLResponse:
    """Download what `cuedrop trial --out` writes."""
    headers = {"Content-Disposition": 'attachment; filename="trial.html"'}
    return HTMLResponse(project.trial().to_html(), headers=headers)


@router.post("/go-on")
def go_on(body: Choice, project: ServedProject) -> Choice:
    """After the trial, ask as one of its arms did."""
    project.go_on_with(body.arm)
    return body
