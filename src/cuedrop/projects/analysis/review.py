"""The rows that the owner should look at, and the owner's rulings on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, TypeAlias

from cuedrop.errors import CuedropError
from cuedrop.projects.analysis.agreement import Opinion, opinions_by_row
from cuedrop.projects.analysis.doubts import Doubt
from cuedrop.projects.people import OWNER
from cuedrop.projects.state import Setup
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.projects.storage.store import Store

Queue: TypeAlias = Literal["disputed", "doubted", "ruled"]


@dataclass(frozen=True)
class ReviewRow:
    """A row as the owner sees it: whole, apart from the protected, excluded and truth columns."""

    row: int
    key: str | None
    values: Mapping[str, str]
    opinions: tuple[Opinion, ...]
    ruling: str | None
    has_outcome: bool
    doubt: Doubt | None = None


@dataclass(frozen=True)
class Review:
    """Some of the `total` rows in a queue, from `offset` on."""

    total: int
    offset: int
    rows: tuple[ReviewRow, ...]


def describe_row(
    row: int, setup: Setup, history: ProjectHistory, doubt: Doubt | None = None
) -> ReviewRow:
    records = sorted(history.about(row), key=lambda record: record.position)
    answers = [r for r in records if r.status == "answered" and r.origin != "ruling"]
    ruling = history.ruling(row)
    return ReviewRow(
        row=row,
        key=setup.key(row),
        values={column.name: column.text(row) for column in setup.visibility.columns},
        opinions=opinions_by_row(answers).get(row, ()),
        ruling=None if ruling is None else str(ruling.label),
        has_outcome=history.outcome(row) is not None,
        doubt=doubt,
    )


def checked_row(row: object, setup: Setup) -> int:
    if (
        isinstance(row, bool)
        or not isinstance(row, Integral)
        or not 0 <= int(row) < len(setup.table)
    ):
        raise CuedropError(
            f"There is no row {row!r}. A row is a position from 0 to {len(setup.table) - 1}."
        )
    return int(row)


def log_ruling(store: Store, row: int, label: str | None) -> None:
    """Make, change or, with None, withdraw the ruling on a row."""
    with store.writing() as history:
        if (ruling := history.ruling(row)) is not None:
            if label is None:
                store.append("released", ruling.id)
            elif label != ruling.label:
                store.append("revised", ruling.id, label=label)
        elif label is not None:
            if not any(record.status == "answered" for record in history.about(row)):
                raise CuedropError(
                    f"Row {row} has no answer to rule on. Choose a row from the review queue."
                )
            details = {"row": row, "annotator": OWNER, "hidden": (), "label": label}
            store.append("imported", history.next_id, origin="ruling", **details)
