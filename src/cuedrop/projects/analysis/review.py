"""The rows that the owner should look at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

import numpy as np

from cuedrop.errors import checked_row, require_count, unknown_name
from cuedrop.learning.points import Points, reasons_for
from cuedrop.learning.record.record import by_latest_change
from cuedrop.projects.analysis.agreement import Opinion, disputed_rows, opinions_by_row, shared_rows
from cuedrop.projects.analysis.doubts import Doubt
from cuedrop.projects.analysis.insights import Analyst
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.setup import Setup, Snapshot
from cuedrop.tables import Table

Queue: TypeAlias = Literal["disputed", "doubted", "ruled", "settled"]

_REASONS = 3


@dataclass(frozen=True)
class ReviewRow:
    """A row as the owner sees it: whole, apart from the protected, excluded and truth columns."""

    row: int
    key: str | None
    values: Mapping[str, str]
    opinions: tuple[Opinion, ...]
    ruling: str | None
    outcome: str | None
    """The true class, if it is known. It counts instead of any ruling."""
    doubt: Doubt | None = None
    prediction: str | None = None
    """The class for which `reasons` speak. None if the model was not asked, or has no points."""
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Review:
    """Some of the `total` rows in a queue, from `offset` on."""

    total: int
    offset: int
    rows: tuple[ReviewRow, ...]
    why_no_reasons: str | None = None


def queued_rows(snapshot: Snapshot, analyst: Analyst, queue: Queue) -> list[int]:
    history = snapshot.history
    match queue:
        case "disputed":
            closed = {*history.outcomes.known(), *(ruling.row for ruling in history.rulings())}
            return [row for row in _oldest_disputes_first(history) if row not in closed]
        case "settled":
            known = history.outcomes.known()
            return [row for row in _oldest_disputes_first(history) if row in known]
        case "doubted":
            return [doubt.row for doubt in analyst.doubts(snapshot)]
        case "ruled":
            return [ruling.row for ruling in reversed(history.rulings())]
    raise unknown_name("queue", queue, get_args(Queue))


def _oldest_disputes_first(history: ProjectHistory) -> list[int]:
    return disputed_rows(shared_rows(history.opinions()))[::-1]


def review(
    snapshot: Snapshot,
    analyst: Analyst,
    queue: Queue,
    limit: int | None,
    offset: int,
    reasons: bool,
    only: Sequence[int] = (),
) -> Review:
    """`only` names the rows to give in place of a page, even if they have left the queue.

    Those that are withdrawn are left out.
    """
    require_count("offset", offset, least=0)
    if limit is not None:
        require_count("limit", limit, least=0)
    setup, history, rows = snapshot.setup, snapshot.history, queued_rows(snapshot, analyst, queue)
    doubts = {one.row: one for one in analyst.doubts(snapshot)} if queue == "doubted" else {}
    named = [row for row in only if checked_row(row, len(setup.table)) not in setup.withdrawn]
    page = named if only else rows[offset:][:limit]
    described = tuple(describe_row(row, setup, history, doubts.get(row)) for row in page)
    found = Review(len(rows), offset, described)
    if not (reasons and page):
        return found
    if not setup.is_linear:
        return replace(
            found, why_no_reasons="This model does not add up points, so it gives no reasons."
        )
    if (model := analyst.points(snapshot)) is None:
        return replace(found, why_no_reasons="There is no model yet, so there are no reasons.")
    return replace(found, rows=_with_reasons(described, model, setup.table))


def _with_reasons(rows: Sequence[ReviewRow], model: Points, whole: Table) -> tuple[ReviewRow, ...]:
    table = whole.take(np.array([one.row for one in rows]))
    decided = model.decide(model.base + model.of(table).sum(axis=0))
    reasons = reasons_for(model, table, _REASONS, decided).rows()
    return tuple(
        replace(row, prediction=str(model.classes[place]), reasons=tuple(filter(None, said)))
        for row, place, said in zip(rows, decided, reasons, strict=True)
    )


def describe_row(
    row: int, setup: Setup, history: ProjectHistory, doubt: Doubt | None = None
) -> ReviewRow:
    records = sorted(history.about(row), key=by_latest_change)
    answers = [r for r in records if r.status == "answered" and r.origin != "ruling"]
    ruling, outcome = history.ruling(row), history.outcomes.of(row)
    return ReviewRow(
        row=row,
        key=setup.key(row),
        values={column.name: column.text(row) for column in setup.visibility.columns},
        opinions=opinions_by_row(answers).get(row, ()),
        ruling=None if ruling is None else str(ruling.label),
        outcome=None if outcome is None else str(outcome),
        doubt=doubt,
    )
