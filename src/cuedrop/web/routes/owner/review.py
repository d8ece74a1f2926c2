"""The review queues, and rulings."""

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictInt

from cuedrop.projects import Project, Review, ReviewRow
from cuedrop.projects.analysis.review import Queue
from cuedrop.web.routes.context import ServedProject
from cuedrop.web.routes.owner.progress import Limit, Offset

router = APIRouter()


class Ruling(BaseModel):
    row: StrictInt
    label: str | None = Field(description="Null withdraws the ruling.")


@router.get("/review")
def review(
    project: ServedProject,
    queue: Queue = "disputed",
    limit: Limit = 50,
    offset: Offset = 0,
    reasons: bool = False,
) -> Review:
    """The rows on which people differ, whose answer the model doubts, or that have a ruling.

    The doubted rows, and the model's `reasons`, are slow.
    """
    if queue != "doubted" and not reasons:  # These need no model, and so need not wait for one.
        return project.review(queue, limit=limit, offset=offset, reasons=False)
    return project.in_background(Project.review, queue, limit=limit, offset=offset, reasons=reasons)


@router.post("/rule")
def rule(body: Ruling, project: ServedProject) -> ReviewRow:
    """Make, change or withdraw the ruling on a row."""
    return project.rule(body.row, body.label)
