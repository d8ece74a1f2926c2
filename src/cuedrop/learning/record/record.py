"""The record of one query: what was asked, and what became of it."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self, TypeAlias

Status: TypeAlias = Literal["pending", "answered", "skipped", "released"]
Origin: TypeAlias = Literal["direct", "import", "queue", "ruling", "practice"]

_ESSENTIALS = attrgetter(
    "id", "row", "annotator", "hidden", "status", "label", "revealed", "reason"
)


@dataclass(frozen=True)
class Reason:
    """Why a query hides what it hides. It can give a hidden value away: keep it from annotators.

    The drop-out rules also give the riskiest `pair` of attributes and its `risk` by eq. 1.
    """

    text: str = ""
    pair: tuple[str, str] | None = None
    risk: float | None = None

    def __str__(self) -> str:
        return self.text


class Revision(NamedTuple):
    """An answer that was later changed or undone, and when it was given."""

    label: Hashable
    at: datetime | None


@dataclass(frozen=True, eq=False)
class Record:
    """Where one query stands. Two records are equal if their first eight fields are.

    Only a project keeps times, so that a learner's records depend on its seed alone.
    """

    id: int
    row: int
    annotator: str | None
    """Who answered, or until then who was asked."""
    hidden: tuple[str, ...]
    """The columns that they have not seen."""
    status: Status = "pending"
    label: Hashable = None
    revealed: bool = False
    reason: Reason = Reason()
    _: KW_ONLY
    mask: tuple[str, ...] = ()
    """What was hidden when it was asked, before any reveal."""
    trains_on_shown: bool = True
    """As the hiding policy said at the time, so that a later policy changes no past answer."""
    origin: Origin = "direct"
    team: str | None = None
    """The team in whose shared queue it waited."""
    copy_of: int | None = None
    """The queued query to which this is one more answer."""
    source: str | None = None
    """Recognises an answer from outside when it comes again."""
    arm: int | None = None
    """In a trial, the position of its arm."""
    chance: float | None = None
    """The chance that it had of going to that arm."""
    note: str = ""
    seconds: float | None = None
    confidence: int | None = None
    """How sure they said they were, from 1 to 5."""
    revisions: tuple[Revision, ...] = ()
    replaced: Hashable = None
    """The answer that `label` took the place of, if it was a change and not a first answer."""
    position: int = 0
    """Among all events, that of its latest change."""
    asked_at: datetime | None = None
    shown_at: datetime | None = None
    changed_at: datetime | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and _ESSENTIALS(self) == _ESSENTIALS(other)

    def __hash__(self) -> int:
        return hash(_ESSENTIALS(self))

    @property
    def asked_of(self) -> str | None:
        """A person, or a team. Masks are chosen for a team as if it were one person."""
        return self.team or self.annotator

    def changed(self, **changes: Any) -> Self:
        """Like `dataclasses.replace`, but several times as fast: a long log makes many."""
        twin = object.__new__(type(self))
        object.__setattr__(twin, "__dict__", self.__dict__ | changes)
        return twin
