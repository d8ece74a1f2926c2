"""All that has been asked, answered and found out: a list of events, folded up."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from itertools import chain
from operator import attrgetter
from typing import Self

import numpy as np

from cuedrop.learning.arrays import Flags
from cuedrop.learning.record.events import OPENING, Details, Event, after, opened
from cuedrop.learning.record.record import Record

_HOLDING = ("pending", "answered")
_ID = attrgetter("id")


class History:
    """A learner folds its own events into one of these, and a project those of its file.

    A row with a known outcome is `taught` or `held_out`. The model learns nothing from a
    held-out row, not even from opinions on it, so that it can be scored there. A project may also
    `set_aside` an outcome: it is neither taught nor scored on, and opinions on its row still train.
    """

    def __init__(self, never_shown: Collection[str] = ()) -> None:
        self.never_shown = never_shown
        self.position = 0
        self.records: list[Record] = []
        self.taught: dict[int, Hashable] = {}
        self.held_out: dict[int, Hashable] = {}
        self.set_aside: dict[int, Hashable] = {}
        self.pending: set[int] = set()
        # Grows by a row at each change, so that a reader can catch up from where it left off.
        self.changed_rows: list[int] = []
        self._queries_by_row: dict[int, tuple[int, ...]] = {}
        self._answers: defaultdict[str | None, list[Record]] = defaultdict(list)
        self._skipped: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._open = np.ones(0, dtype=bool)

    @property
    def next_id(self) -> int:
        return len(self.records) + 1

    def __getitem__(self, query: int) -> Record:
        return self.records[query - 1]

    def queries_about(self, row: int) -> tuple[int, ...]:
        return self._queries_by_row.get(row, ())

    def about(self, row: int) -> list[Record]:
        return [self.records[query - 1] for query in self.queries_about(row)]

    def outcome(self, row: int) -> Hashable:
        """The row's true class, or None if it is not known."""
        return self.taught.get(row, self.held_out.get(row, self.set_aside.get(row)))

    def outcomes(self) -> dict[int, Hashable]:
        return self.taught | self.held_out | self.set_aside

    def ruling(self, row: int) -> Record | None:
        """The owner's last word on a row. It stands in for the other answers to that row."""
        for record in self.about(row):
            if record.origin == "ruling" and record.status == "answered":
                return record
        return None

    def answers_of(self, annotator: str | None) -> Sequence[Record]:
        """The answers of a person or a team, in the order asked."""
        return self._answers.get(annotator, ())

    def open_to(self, annotator: str | None, rows: int) -> Flags:
        """The rows that have no outcome, that no query holds and that this person has not skipped.

        Callers must not change the flags.
        """
        self._make_room(rows)
        flags = self._open[:rows]
        if skipped := self._skipped.get(annotator):
            flags = flags.copy()
            flags[list(skipped.values())] = False
        return flags

    def apply(self, event: Event) -> None:
        self.position += 1
        if event.query is None:
            self._apply_to_all(event)
        elif event.kind in OPENING:
            self.put(opened(event, self.position))
        else:
            self.put(after(self[event.query], event, self.position, self.never_shown))

    def put(self, record: Record) -> None:
        """Add the next record, or replace an earlier one."""
        row = record.row
        if record.id == self.next_id:
            self.records.append(record)
            self._queries_by_row[row] = (*self._queries_by_row.get(row, ()), record.id)
        else:
            self._unlist(self[record.id])
            self.records[record.id - 1] = record
        self._list(record)
        self._row_changed(row, is_held=record.status in _HOLDING)

    def copy(self) -> Self:
        """A history that later events leave alone. Records never change, so they are shared."""
        twin = copy(self)
        vars(twin).update({name: _copied(value) for name, value in vars(self).items()})
        return twin

    def _apply_to_all(self, event: Event) -> None:
        if event.kind != "outcomes":
            raise ValueError(f"there is no event {event.kind!r}")
        self._set_outcomes(event.details)

    def _set_outcomes(self, details: Details) -> None:
        sides = {"taught": self.taught, "held_out": self.held_out, "set_aside": self.set_aside}
        given = {name: _by_row(details.get(name, {})) for name in sides}
        rows = [*chain(*given.values()), *details.get("withdrawn", ())]
        for name, side in sides.items():
            for row in rows:
                side.pop(row, None)
            side.update(given[name])
        for row in rows:
            self._row_changed(row)

    def _list(self, record: Record) -> None:
        if record.status == "pending":
            self.pending.add(record.id)
        elif record.status == "answered":
            insort(self._answers[record.asked_of], record, key=_ID)
        elif record.status == "skipped":
            self._skipped[record.asked_of][record.id] = record.row

    def _unlist(self, record: Record) -> None:
        if record.status == "pending":
            self.pending.remove(record.id)
        elif record.status == "answered":
            answers = self._answers[record.asked_of]
            del answers[bisect_left(answers, record.id, key=_ID)]
        elif record.status == "skipped":
            del self._skipped[record.asked_of][record.id]

    def _row_changed(self, row: int, *, is_held: bool = False) -> None:
        self.changed_rows.append(row)
        self._make_room(row + 1)
        is_held = is_held or any(record.status in _HOLDING for record in self.about(row))
        self._open[row] = not is_held and self.outcome(row) is None

    def _make_room(self, rows: int) -> None:
        if (lacking := rows - len(self._open)) > 0:
            self._open = np.append(self._open, np.ones(max(lacking, rows // 2), dtype=bool))


def rows_by_class(labels: Mapping[int, Hashable]) -> dict[Hashable, list[int]]:
    """Outcomes as an `outcomes` event holds them.

    >>> rows_by_class({7: "yes", 2: "no", 3: "yes"})
    {'no': [2], 'yes': [3, 7]}
    """
    grouped: dict[Hashable, list[int]] = {}
    for row in sorted(labels):
        grouped.setdefault(labels[row], []).append(row)
    return grouped


def _by_row(grouped: Mapping[Hashable, Iterable[int]]) -> dict[int, Hashable]:
    return {row: label for label, rows in grouped.items() for row in rows}


def _copied(value: object) -> object:
    if isinstance(value, defaultdict):
        return defaultdict(value.default_factory, {key: copy(one) for key, one in value.items()})
    return copy(value) if isinstance(value, list | dict | set | np.ndarray) else value
