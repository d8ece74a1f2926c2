"""One person's changes come from several windows, late or twice. None may overturn another."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from cuedrop.projects import Card, ConflictError

_KEYS_REMEMBERED = 1000
_QUOTED = 200
_ELSEWHERE = "in another window or on another device"


@dataclass
class _Person:
    turn: threading.Lock = field(default_factory=threading.Lock)
    keys: deque[str] = field(default_factory=lambda: deque(maxlen=_KEYS_REMEMBERED))


class Changes:
    """Makes each person's changes one at a time, and a change that has a key only once.

    The keys need not outlive the server. A page repeats only its latest change after a restart,
    and making that one again changes nothing more.
    """

    def __init__(self) -> None:
        self._people: dict[str, _Person] = {}

    def make(self, annotator: str, key: str | None, change: Callable[[], object]) -> None:
        person = self._people.setdefault(annotator, _Person())
        with person.turn:
            if key not in person.keys:
                change()
                if key is not None:
                    person.keys.append(key)


def expect_label(card: Card, *acceptable: str | None) -> None:
    """Refuse a change that was meant for another answer. "" is no answer, and None is any."""
    if None in acceptable or (card.label or "") in acceptable:
        return
    if card.label is not None:
        raise ConflictError(f"You answered this row “{card.label}” {_ELSEWHERE}.")
    deed = "skipped this row" if card.status == "skipped" else "took back your answer"
    raise ConflictError(f"You {deed} {_ELSEWHERE}.")


def expect_note(card: Card, *acceptable: str | None) -> None:
    if not any(text is None or text.strip() == card.note for text in acceptable):
        start = card.note[:_QUOTED] + "…" * (len(card.note) > _QUOTED)
        deed = f"wrote “{start}”" if card.note else "cleared this row's note"
        raise ConflictError(f"You {deed} {_ELSEWHERE}.")
