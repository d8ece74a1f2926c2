"""A project's trial: its result, its report, abandoning it, and the arm to go on with."""

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel

from cuedrop.projects import Project
from cuedrop.projects.trial.course import arms_in_use
from cuedrop.trials import TrialResult
from cuedrop.trials.comparison import Verdict
from cuedrop.trials.wording import Scale
from cuedrop.web.routes.context import Scratch, ServedProject
from cuedrop.web.routes.owner.downloads import named_download

router = APIRouter(prefix="/trial")


class TrialView(BaseModel):
    verdict: Verdict
    sentences: list[str]
    needs: list[str]
    """Those of the sentences that say what a running trial lacks."""
    score: str
    """The main score's name, in words."""
    factor: int
    """By which a score is multiplied to be shown."""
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
    result = project.in_background(Project.trial)
    scale = Scale(result.plan.score)
    return TrialView(
        verdict=result.verdict,
        sentences=result.sentences,
        needs=list(result.needs),
        score=scale.title,
        factor=scale.factor,
        result=result,
        going_on_with=arms_in_use(result.plan, settings) if result.arms else [],
    )


@router.get("/report.html", response_class=FileResponse)
def report(project: ServedProject, folder: Scratch) -> FileResponse:
    """Download what `cuedrop trial --out` writes."""
    (folder / "trial.html").write_text(project.in_background(Project.trial).to_html(), "utf-8")
    return named_download(project, folder / "trial.html")


@router.post("/abandon")
def abandon(project: ServedProject) -> TrialView | None:
    """End the trial for good, with no verdict."""
    project.abandon_trial()
    return trial(project)


@router.post("/go-on")
def go_on(body: Choice, project: ServedProject) -> Choice:
    """After the trial, ask as one of its arms did."""
    project.go_on_with(body.arm)
    return body
