"""Keeps the observations, and the belief that is fitted to them, in step with a history."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import TypeAlias

import numpy as np

from cuedrop.learning.classes import Classes
from cuedrop.learning.models.belief import Belief, Model
from cuedrop.learning.models.observations import Key, Observations
from cuedrop.learning.models.pointing import Pointer
from cuedrop.learning.pool import Pool
from cuedrop.learning.record.history import History
from cuedrop.learning.record.record import Record
from cuedrop.learning.record.statement import Statement

RecordFilter: TypeAlias = Callable[[Record], bool]

_ID = attrgetter("id")


class Trainer:
    """Trains on the taught outcomes and the answers that stand, or those that `counts` accepts."""

    def __init__(
        self,
        history: History,
        pool: Pool,
        classes: Classes,
        model: Model,
        counts: RecordFilter | None,
        uses_statements: bool,
    ) -> None:
        self.history = history
        self.model = model
        self.counts = counts
        self._classes = classes
        self._uses_statements = uses_statements
        self._statements: dict[str | None, Statement] = {}
        self._observations = Observations(pool)
        self._observed: dict[Key, Hashable] = {}
        self._changes_seen = 0
        self._belief: Belief | None = None
        self._had_two: tuple[int, int] | None = None

    @property
    def observations(self) -> Observations:
        changes = self.history.changed_rows
        if self._changes_seen < len(changes):
            self._catch_up(set(changes[self._changes_seen :]))
            self._changes_seen = len(changes)
        if self._uses_statements and self._statements != self.history.statements:
            self._read_statements()
        return self._observations

    @property
    def belief(self) -> Belief:
        observations = self.observations
        if self._belief is None:
            self._belief = Belief(self.model, observations)
        return self._belief

    def has_two_classes(self, labels_each: int) -> bool:
        if self._had_two != (stand := (self.observations.rewrites, labels_each)):
            counts = np.bincount(self._observations.labels).tolist()
            if len(counts) < 2 or sorted(counts)[-2] < labels_each:
                return False
            self._had_two = stand  # More opinions cannot undo that.
        return True

    def _catch_up(self, rows: set[int]) -> None:
        history, observations, code = self.history, self._observations, self._classes.code
        # In the observations' own order, so that a long history is appended and never shuffled.
        for row in sorted(rows):
            if self._is_news((False, row), label := history.outcomes.taught.get(row)):
                observations.put_outcome(row, code(label))
        for record in sorted([one for row in rows for one in history.about(row)], key=_ID):
            if observations.note_refusal(record, self._tells_of_a_habit):
                self._belief = None
            said = record.label, record.hidden
            if self._is_news((True, record.id), said if self._trains_on(record) else None):
                observations.put_opinion(record, code(record.label))

    def _read_statements(self) -> None:
        self._statements, self._belief = dict(self.history.statements), None
        visible, code = self._observations.pool.visibility.visible_names, self._classes.code
        self._observations.statements.clear()
        for name, own in self._statements.items():
            if shown := [cue for cue in own if cue.attribute in visible]:
                pointers = (Pointer(code(c.label), c.attribute, c.direction) for c in shown)
                self._observations.statements[name] = tuple(pointers)

    def _trains_on(self, record: Record) -> bool:
        if record.status != "answered" or not self.history.may_learn_from(record.row):
            return False
        if self.history.outcomes.of(record.row) is not None:  # It outranks an earlier ruling.
            return record.origin != "ruling" and self._counts(record)
        ruling = self.history.ruling(record.row)
        if ruling is not None and self._counts(ruling):
            return record is ruling
        return self._counts(record)

    def _tells_of_a_habit(self, refusal: Record) -> bool:
        return refusal.row not in self.history.barred and self._counts(refusal)

    def _counts(self, record: Record) -> bool:
        return self.counts is None or self.counts(record)

    def _is_news(self, key: Key, content: Hashable) -> bool:
        """Note what an observation now says. With None it says nothing, and is removed."""
        if self._observed.get(key) == content:
            return False
        self._belief = None
        if content is None:
            del self._observed[key]
            self._observations.remove(key)
            return False
        self._observed[key] = content
        return True
