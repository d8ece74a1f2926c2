"""The settings that the dashboard shows, and those that it can change."""

import threading
from collections.abc import Mapping, Sequence
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from cuedrop.evaluation import METRICS
from cuedrop.evaluation.metrics import Metric
from cuedrop.learning.classes import favoured_class
from cuedrop.projects.settings import OWN_MODEL
from cuedrop.projects.setup import LINEAR_MODELS
from cuedrop.web.routes.context import ServedProject
from cuedrop.web.routes.owner.uploads import MAX_UPLOAD_BYTES

router = APIRouter()
_striking = threading.Lock()  # Two quick clicks must not read the same list.


class Assumptions(BaseModel):
    """A field that is left out stays as it is, and null clears a base rate or the costs."""

    model_config = ConfigDict(extra="forbid")

    base_rate: Mapping[str, float | tuple[float, float]] | None = None
    costs: Mapping[str, float] | None = None
    interview: bool = Field(True, description="Whether people are first asked what they go by.")
    favourable: str | None = Field(None, description="The class that a person would want.")


class SettingsView(Assumptions):
    classes: Sequence[str]
    protected: Sequence[str]
    struck: Sequence[str]
    has_points: bool = Field(description="Whether the model is of a kind that adds up points.")
    in_trial: bool
    spot_checks: float
    shares_rows: bool = Field(description="Whether some rows are put to more than one person.")
    metrics: Mapping[str, Metric] = Field(description="Each score's name and meaning, in words.")
    model_suffix: Literal["json", "skops"] = Field(description="The format that the model needs.")
    upload_limit: int = Field(description="In bytes.")


class Strike(BaseModel):
    attribute: str
    struck: bool = Field(description="False restores it.")


@router.get("/settings")
def settings(project: ServedProject) -> SettingsView:
    """The base rate, the costs, and what the dashboard needs to know of the project."""
    current = project.settings
    return SettingsView(
        base_rate=current.base_rate,
        costs=current.costs,
        interview=current.interview,
        favourable=current.favourable or favoured_class(current.classes, current.ordered),
        classes=current.classes,
        protected=current.protected,
        struck=current.struck,
        has_points=current.model in LINEAR_MODELS,
        in_trial=project.in_trial,
        spot_checks=current.spot_checks,
        shares_rows=bool(current.second_opinion or current.overlap > 1 or current.fixed_rows),
        metrics=METRICS,
        model_suffix="skops" if current.model.startswith(OWN_MODEL) else "json",
        upload_limit=MAX_UPLOAD_BYTES,
    )


@router.post("/settings")
def configure(body: Assumptions, project: ServedProject) -> SettingsView:
    """Set the base rate (a share, or a range, for each class), or any other assumption."""
    project.configure(**body.model_dump(exclude_unset=True))
    return settings(project)


@router.post("/strike")
def strike(body: Strike, project: ServedProject) -> SettingsView:
    """Let an attribute give no points, or restore it. The others stay as they are."""
    name = project.table.resolve(body.attribute)
    with _striking:
        others = [one for one in project.settings.struck if one != name]
        project.configure(struck=[*others, name] if body.struck else others)
    return settings(project)
