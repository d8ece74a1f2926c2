"""The settings that the dashboard shows, and those that it can change."""

from collections.abc import Mapping, Sequence
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from cuedrop.evaluation import METRICS
from cuedrop.evaluation.metrics import Metric
from cuedrop.projects.setup import LINEAR_MODELS
from cuedrop.web.routes.context import ServedProject
from cuedrop.web.routes.owner.uploads import MAX_UPLOAD_BYTES

router = APIRouter()


class Assumptions(BaseModel):
    """A field that is left out stays as it is, and null clears a base rate or the costs."""

    model_config = ConfigDict(extra="forbid")

    base_rate: Mapping[str, float | tuple[float, float]] | None = None
    costs: Mapping[str, float] | None = None
    interview: bool = Field(True, description="Whether people are first asked what they go by.")


class SettingsView(Assumptions):
    classes: Sequence[str]
    metrics: Mapping[str, Metric] = Field(description="Each score's name and meaning, in words.")
    model_suffix: Literal["json", "skops"] = Field(description="The format that the model needs.")
    upload_limit: int = Field(description="In bytes.")


@router.get("/settings")
def settings(project: ServedProject) -> SettingsView:
    """The base rate, the costs, and what the dashboard needs to know of the project."""
    current = project.settings
    return SettingsView(
        base_rate=current.base_rate,
        costs=current.costs,
        interview=current.interview,
        classes=current.classes,
        metrics=METRICS,
        model_suffix="json" if current.model in LINEAR_MODELS else "skops",
        upload_limit=MAX_UPLOAD_BYTES,
    )


@router.post("/settings")
def configure(body: Assumptions, project: ServedProject) -> SettingsView:
    """Set the base rate (a share, or a range, for each class), the costs, or the interview."""
    project.configure(**body.model_dump(exclude_unset=True))
    return settings(project)
