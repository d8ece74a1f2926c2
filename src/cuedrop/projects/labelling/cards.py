"""What an annotator may see of a query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from cuedrop.learning.record.record import Decision, Record, Status
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.setup import Setup


@dataclass(frozen=True)
class Card:
    """One query as its annotator sees it: no hidden value, and no reason for the mask."""

    id: int
    row: int
    annotator: str
    status: Status
    label: str | None
    note: str
    revealed: bool
    columns: tuple[str, ...]
    shown: Mapping[str, object]
    display: Mapping[str, str]
    hidden: tuple[str, ...]
    can_reveal: bool
    changed_at: datetime | None = field(default=None, compare=False)
    number: int = 0
    """1 for this person's first query, and so on. Practice rows are numbered apart."""
    practice: bool = False
    confidence: int | None = None
    asked_at: datetime | None = field(default=None, compare=False)
    decisions: tuple[Decision, ...] = field(default=(), compare=False, repr=False)
    """What an undo can take back, the latest last."""


def make_card(record: Record, setup: Setup, history: ProjectHistory) -> Card:
    visibility = setup.visibility
    hidden = visibility.unseen(record.hidden)
    shown = [column for column in visibility.columns if column.name not in hidden]
    return Card(
        id=record.id,
        row=record.row,
        annotator=str(record.annotator),
        status=record.status,
        label=None if record.label is None else str(record.label),
        note=record.remarks.note,
        revealed=record.revealed,
        columns=visibility.names,
        shown={column.name: column.value(record.row) for column in shown},
        display={column.name: column.text(record.row) for column in shown},
        hidden=hidden,
        can_reveal=hidden != visibility.never_shown,
        changed_at=record.trail.changed_at,
        number=history.people.number(record),
        practice=record.origin == "practice",
        confidence=record.remarks.confidence,
        asked_at=record.trail.asked_at,
        decisions=record.trail.decisions if record.is_decided else (),
    )
