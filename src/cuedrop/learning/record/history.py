"""All that has been asked, answered and found out: a log's events, folded up."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import attrgetter

import numpy as np

from cuedrop.learning.arrays import Flags
from cuedrop.learning.record import rules
from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Event
from cuedrop.learning.record.outcomes import Outcomes
from cuedrop.learning.record.question import Question
from cuedrop.learning.record.record import Record
from cuedrop.learning.record.statement import Statement, statement_of

_HOLDING = ("pending", "answered")
_ID = attrgetter("id")


class History(Copyable):
    """A practice query lives by the same rules as any other, but counts for nothing.

    So it is found by its id and in `every_record`, and nowhere else.
    """

    def __init__(self, never_shown: Collection[str] = ()) -> None:
        self.never_shown = never_shown
        self.position = 0  # That of the last event that changed anything.
        self.query_count = 0
        self.outcomes = Outcomes()
        self.barred: frozenset[int] = frozenset()  # Rows that are neither asked nor learned from.
        self.statements: dict[str | None, Statement] = {}
        self.pending: set[int] = set()
        # Grows by a row at each change, so that a reader can catch up from where it left off.
        self.changed_rows: list[int] = []
        self._records: dict[int, Record] = {}
        self._queries_by_row: dict[int, tuple[int, ...]] = {}
        self._answers: defaultdict[str | None, list[Record]] = defaultdict(list)
        self._skipped: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._open = np.ones(0, dtype=bool)

    def __getitem__(self, query: int) -> Record:
        return self._records[query]

    def __contains__(self, query: object) -> bool:
        return query in self._records

    def records(self) -> list[Record]:
        """In the order asked."""
        return [record for record in self._records.values() if record.origin != "practice"]

    def every_record(self) -> list[Record]:
        """The practice queries, and then `records`."""
        return sorted(self._records.values(), key=lambda record: record.origin != "practice")

    def id_for(self, question: Question) -> int:
        """Ids run from 1. Those of practice run down from -1, so that they leave no gaps."""
        if question.origin == "practice":
            return self.query_count - len(self._records) - 1
        return self.query_count + 1

    def about(self, row: int) -> list[Record]:
        return [self._records[query] for query in self._queries_by_row.get(row, ())]

    def ruling(self, row: int) -> Record | None:
        """The owner's last word on a row. It stands in for the other answers to that row."""
        for record in self.about(row):
            if record.origin == "ruling" and record.status == "answered":
                return record
        return None

    def answers_of(self, annotator: str | None) -> Sequence[Record]:
        """The answers of a person or a team, in the order asked."""
        return self._answers.get(annotator, ())

    def may_learn_from(self, row: int) -> bool:
        return row not in self.outcomes.held_out and row not in self.barred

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

    def apply(self, event: Event) -> bool:
        """Fold an event in, and say whether it changed anything. One that is refused does not."""
        if event.kind == "stated":
            person, statement = event.details.get("annotator"), statement_of(event.details["cues"])
            if self.statements.get(person) == statement:
                return False
            self.statements[person] = statement
        elif event.query is None:
            self._apply_to_all(event)
        elif event.kind in rules.OPENING:
            self._add(rules.opened(event.query, event))
        elif record := rules.after(self[event.query], event, self.never_shown):
            self._replace(record)
        else:
            return False
        self.position = event.position
        return True

    def _apply_to_all(self, event: Event) -> None:
        """An event that concerns no single query goes to the part that keeps its kind."""
        if event.kind != "outcomes":
            raise ValueError(f"there is no event {event.kind!r}")
        for row in self.outcomes.apply(event.details):
            self._row_changed(row)

    def _bar(self, rows: frozenset[int]) -> None:
        changed, self.barred = rows ^ self.barred, rows
        for row in sorted(changed):
            self._row_changed(row)

    def _add(self, record: Record) -> None:
        self._records[record.id] = record
        if record.origin != "practice":
            self.query_count += 1
            earlier = self._queries_by_row.get(record.row, ())
            self._queries_by_row[record.row] = (*earlier, record.id)
            self._list(record)

    def _replace(self, record: Record) -> None:
        earlier, self._records[record.id] = self[record.id], record
        if record.origin != "practice":
            self._unlist(earlier)
            self._list(record)

    def _list(self, record: Record) -> None:
        if record.status == "pending":
            self.pending.add(record.id)
        elif record.status == "answered":
            insort(self._answers[record.question.asked_of], record, key=_ID)
        elif record.status == "skipped":
            self._skipped[record.question.asked_of][record.id] = record.row
        self._row_changed(record.row)

    def _unlist(self, record: Record) -> None:
        if record.status == "pending":
            self.pending.remove(record.id)
        elif record.status == "answered":
            answers = self._answers[record.question.asked_of]
            del answers[bisect_left(answers, record.id, key=_ID)]
        elif record.status == "skipped":
            del self._skipped[record.question.asked_of][record.id]

    def _row_changed(self, row: int) -> None:
        self.changed_rows.append(row)
        self._make_room(row + 1)
        is_held = any(record.status in _HOLDING for record in self.about(row))
        self._open[row] = not (is_held or row in self.barred) and self.outcomes.of(row) is None

    def _make_room(self, rows: int) -> None:
        if (lacking := rows - len(self._open)) > 0:
            self._open = np.append(self._open, np.ones(max(lacking, rows // 2), dtype=bool))
