"""The review queues, and rulings."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StrictInt

from cuedrop.projects import Project, Review, ReviewRow
from cuedrop.projects.analysis import review as queues
from cuedrop.projects.analysis.insights import Analyst
from cuedrop.projects.analysis.review import Queue
from cuedrop.projects.setup import Snapshot
from cuedrop.web.routes.context import ServedProject
from cuedrop.web.routes.owner.progress import Limit, Offset

T = TypeVar("T")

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
    row: Annotated[tuple[int, ...], Query(description="Give these rows in place of a page.")] = (),
) -> Review:
    """The rows on which people differ, whose answer the model doubts, or that have a ruling.

    The doubted rows, and the model's `reasons`, are slow.
    """
    page = partial(
        queues.review, queue=queue, limit=limit, offset=offset, reasons=reasons, only=row
    )
    return _analyse(project, page, needs_model=reasons or queue == "doubted")


@router.get("/review/order")
def order(project: ServedProject, queue: Queue = "disputed") -> list[int]:
    """The positions of all of a queue's rows. Rulings change it, and so shift every offset."""
    rows = partial(queues.queued_rows, queue=queue)
    return _analyse(project, rows, needs_model=queue == "doubted")


@router.post("/rule")
def rule(body: Ruling, project: ServedProject) -> ReviewRow:
    """Make, change or withdraw the ruling on a row. One with a known outcome takes none."""
    return project.rule(body.row, body.label)


def _analyse(project: Project, analysis: Callable[[Snapshot, Analyst], T], needs_model: bool) -> T:
    """What needs no model need not wait for one."""

    def run(there: Project) -> T:
        return analysis(there.workspace.snapshot(), there.workspace.analyst)

    return project.in_background(run) if needs_model else run(project)
