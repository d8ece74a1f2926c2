"""The record of one query: what was asked, and what became of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from cuedrop.learning.record.question import Origin, Question

Status: TypeAlias = Literal["pending", "answered", "skipped", "released"]


class Remarks(NamedTuple):
    """What came with an answer or a skip. No model reads it."""

    seconds: float | None = None
    note: str = ""
    confidence: int | None = None
    """How sure they said they were, from 1 to 5."""
    source: str | None = None
    """Recognises an answer from outside when it comes again."""


class Revision(NamedTuple):
    """An answer that was later changed or undone, and when it was given."""

    label: Hashable
    at: datetime | None


class Decision(NamedTuple):
    """An answer, a change or a skip that an undo can take back, or go back to."""

    status: Status
    label: Hashable
    at: datetime | None
    confidence: int | None = None
    """The rating that it had when the next decision took its place."""


class Trail(NamedTuple):
    """How a query came to where it stands. Only a project keeps times."""

    position: int = 0
    """In the log, that of its latest change."""
    asked_at: datetime | None = None
    shown_at: datetime | None = None
    changed_at: datetime | None = None
    revisions: tuple[Revision, ...] = ()
    decisions: tuple[Decision, ...] = ()
    """Those that led to the latest answer or skip, which is the last. None that was undone."""


@dataclass(frozen=True, slots=True)
class Record:
    """Where one query stands."""

    id: int
    question: Question
    annotator: str | None
    """Who answered, or until then who was asked."""
    hidden: tuple[str, ...]
    """The columns that they have not seen."""
    status: Status = "pending"
    label: Hashable = None
    revealed: bool = False
    remarks: Remarks = field(default=Remarks(), compare=False)
    trail: Trail = field(default=Trail(), compare=False, repr=False)

    @property
    def row(self) -> int:
        return self.question.row

    @property
    def is_decided(self) -> bool:
        return self.status in ("answered", "skipped")

    @property
    def origin(self) -> Origin:
        return self.question.origin


def by_latest_change(record: Record) -> int:
    """A key that sorts the record that changed last to the end."""
    return record.trail.position
