"""The record of every query, and which rows are still open."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from numbers import Integral
from operator import attrgetter

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Flags
from cuedrop.learning.query import Record

_HOLDING = ("pending", "answered")
_ID = attrgetter("id")


class Ledger:
    """A row is open while it is neither taught nor held by a pending or answered query."""

    def __init__(self, rows: int) -> None:
        self.records: list[Record] = []
        self.taught: dict[int, int] = {}
        self.answers: defaultdict[str | None, list[Record]] = defaultdict(list)
        self._open = np.ones(rows, dtype=bool)
        self._holds: Counter[int] = Counter()
        self._skipped: defaultdict[str | None, set[int]] = defaultdict(set)

    @property
    def next_id(self) -> int:
        return len(self.records) + 1

    def get(self, query_id: object) -> Record:
        if not isinstance(query_id, int | Integral) or not 1 <= int(query_id) < self.next_id:
            raise CuedropError(
                f"There is no query {query_id!r}. Pass a query that `ask` returned, or its id."
            )
        return self.records[int(query_id) - 1]

    def checked_row(self, row: object) -> int:
        rows = len(self._open)
        if isinstance(row, bool) or not isinstance(row, int | Integral) or not 0 <= int(row) < rows:
            raise CuedropError(
                f"There is no row {row!r}. A row is a position from 0 to {rows - 1}, "
                "whatever the frame's index."
            )
        return int(row)

    def put(self, record: Record) -> None:
        """Add the next record, or replace an earlier one."""
        answers = self.answers[record.annotator]
        if record.id == self.next_id:
            self.records.append(record)
        else:
            before, self.records[record.id - 1] = self.records[record.id - 1], record
            self._holds[record.row] -= before.status in _HOLDING
            if before.status == "answered":
                del answers[bisect_left(answers, record.id, key=_ID)]
        if record.status == "answered":
            insort(answers, record, key=_ID)
        self._holds[record.row] += record.status in _HOLDING
        self._open[record.row] = not self._holds[record.row] and record.row not in self.taught
        if record.status == "skipped":
            self._skipped[record.annotator].add(record.row)

    def teach(self, row: int, code: int) -> None:
        self.taught[row] = code
        self._open[row] = False

    def open_to(self, annotator: str | None) -> tuple[Flags, int]:
        """The rows that this annotator may be asked about. Callers must not change the flags."""
        flags = self._open
        if skipped := self._skipped.get(annotator):
            flags = flags.copy()
            flags[list(skipped)] = False
        return flags, int(np.count_nonzero(flags))
