"""What is asked: a row, of whom, and with what hidden. Nothing in it changes afterwards."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

Origin: TypeAlias = Literal["direct", "import", "queue", "ruling", "practice"]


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


class Question(NamedTuple):
    row: int
    asked_of: str | None
    """A person or, in a shared queue, a team. A team gets its masks as if it were one person."""
    mask: tuple[str, ...] = ()
    """The columns that are hidden, until a reveal."""
    reason: Reason = Reason()
    trains_on_shown: bool = True
    """As the hiding policy said at the time, so that a later policy changes no past answer."""
    origin: Origin = "direct"
    copy_of: int | None = None
    """The queued query to which this is one more answer."""
    arm: int | None = None
    """In a trial, the position of its arm."""
    chance: float | None = None
    """The chance that it had of going to that arm."""
