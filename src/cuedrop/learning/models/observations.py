"""What a model is fitted to: who said what of which row, and what they were shown."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.models.pointing import Hints, Pointers, Shown
from cuedrop.learning.pool import Pool
from cuedrop.learning.record.record import Record

# (False, row) for an outcome, and (True, query id) for an opinion.
Key: TypeAlias = tuple[bool, int]

_FIRST_ROOM = 64
_MOST_REFUSALS = 200


class Observations:
    """Known outcomes by row, then opinions by query id. Every array has one entry for each.

    The order does not depend on when each arrived, so neither does a model fitted to them. The
    arrays are views, which the next change spoils: copy what must last.
    """

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        # How often anything happened but an opinion's being appended. While this stays the same,
        # what was worked out from the first so many observations still holds.
        self.rewrites = 0
        self.statements: dict[str | None, Pointers] = {}
        """Those that name something."""
        self._refusals: defaultdict[str | None, dict[int, tuple[Shown, bool]]] = defaultdict(dict)
        self._keys: list[Key] = []
        self._codes: dict[str | None, int] = {}
        self._arrays: dict[str, NDArray[Any]] = {
            "design": np.ones((_FIRST_ROOM, pool.features.shape[1] + 1)),
            "shown": np.empty((_FIRST_ROOM, len(pool.visibility.visible)), dtype=bool),
            "facts": np.empty((_FIRST_ROOM, 5), dtype=np.intp),
        }

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def outcome_count(self) -> int:
        return bisect_left(self._keys, (True, 0))

    @property
    def design(self) -> Floats:
        """Shape (observations, features + 1): `features`, then the intercept's 1."""
        return self._arrays["design"][: len(self)]

    @property
    def features(self) -> Floats:
        """The rows as they are trained on. Where `guessed`, hidden features are filled in."""
        return self.design[:, :-1]

    @property
    def shown(self) -> Flags:
        """Shape (observations, visible attributes). An outcome has them all."""
        return self._arrays["shown"][: len(self)]

    @property
    def rows(self) -> Indices:
        return self._fact(0)

    @property
    def labels(self) -> Indices:
        """Positions in the learner's classes."""
        return self._fact(1)

    @property
    def queries(self) -> Indices:
        """Each opinion's query id, and 0 for an outcome."""
        return self._fact(2)

    @property
    def guessed(self) -> Flags:
        return self._fact(4).astype(bool)

    @property
    def settled(self) -> Indices:
        """The places of the outcomes and the rulings, which are nobody's opinion."""
        return np.flatnonzero(self._fact(3) == -1)

    def of(self, annotator: str | None) -> Indices:
        """The places of one annotator's opinions, oldest first."""
        return np.flatnonzero(self._fact(3) == self._codes.get(annotator, -2))

    def by_annotator(self) -> Iterator[tuple[str | None, Indices]]:
        for annotator in sorted(self._codes, key=repr):
            if len(places := self.of(annotator)):
                yield annotator, places

    @property
    def people(self) -> list[str | None]:
        """Those who have answered, or have named a cue."""
        return sorted({*self.statements, *(name for name, _ in self.by_annotator())}, key=repr)

    def hints_of(self, annotator: str | None) -> Hints:
        refusals = sorted(self._refusals[annotator].items())[-_MOST_REFUSALS:]
        skipped = tuple(shown for _, (shown, revealed) in refusals if not revealed)
        revealed = tuple(shown for _, (shown, revealed) in refusals if revealed)
        return Hints(self.statements.get(annotator, ()), skipped, revealed)

    def note_refusal(self, record: Record, counts: Callable[[Record], bool]) -> bool:
        """Note whether the person skipped this query or asked to see more. Say if it is news."""
        refusals = self._refusals[record.question.asked_of]
        if (record.revealed or record.status == "skipped") and counts(record):
            mask = record.question.mask
            shown = tuple(name not in mask for name in self.pool.visibility.visible_names)
            earlier, refusals[record.id] = refusals.get(record.id), (shown, record.revealed)
            return earlier != refusals[record.id]
        return refusals.pop(record.id, None) is not None

    def put_outcome(self, row: int, label: int) -> None:
        self.rewrites += 1
        self._put((False, row), self.pool.features[row], True, (row, label, 0, -1, False))

    def put_opinion(self, record: Record, label: int) -> None:
        if self._keys and self._keys[-1] >= (True, record.id):
            self.rewrites += 1
        hidden, names = set(record.hidden), self.pool.visibility.visible_names
        shown = [name not in hidden for name in names] if hidden else True
        guessed = record.question.trains_on_shown and not hidden.isdisjoint(names)
        features = self.pool.as_seen(record.row, record.hidden if guessed else ())
        # A ruling settles a dispute. It is nobody's habit, and is trusted as it stands.
        is_ruling, person = record.origin == "ruling", record.question.asked_of
        annotator = -1 if is_ruling else self._codes.setdefault(person, len(self._codes))
        facts = record.row, label, record.id, annotator, guessed
        self._put((True, record.id), features, shown, facts)

    def remove(self, key: Key) -> None:
        place, count = bisect_left(self._keys, key), len(self)
        del self._keys[place]
        self.rewrites += 1
        for array in self._arrays.values():
            array[place : count - 1] = array[place + 1 : count]

    def _fact(self, column: int) -> Indices:
        return self._arrays["facts"][: len(self), column]

    def _put(self, key: Key, features: Floats, shown: object, facts: tuple[int, ...]) -> None:
        place, count = bisect_left(self._keys, key), len(self)
        if place == count or self._keys[place] != key:
            if count == len(self._arrays["facts"]):
                self._arrays = {name: np.vstack([one] * 2) for name, one in self._arrays.items()}
            if place < count:
                for array in self._arrays.values():
                    array[place + 1 : count + 1] = array[place:count]
            self._keys.insert(place, key)
        self._arrays["design"][place, :-1] = features
        self._arrays["shown"][place] = shown
        self._arrays["facts"][place] = facts
