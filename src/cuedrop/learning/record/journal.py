"""Writing to a log. Every event is made here, and only those that the history takes are kept."""

from collections.abc import Collection, Hashable, Mapping
from datetime import datetime
from typing import Any, Generic, TypeVar

from cuedrop.learning.record.history import History
from cuedrop.learning.record.log import Event, Log
from cuedrop.learning.record.outcomes import rows_by_class
from cuedrop.learning.record.question import Question
from cuedrop.learning.record.record import Record
from cuedrop.learning.record.rules import details_of
from cuedrop.learning.record.statement import Statement, cues_of

H = TypeVar("H", bound=History)


class Journal(Generic[H]):
    """A log, and the history that it adds up to.

    What the rules forbid raises ConflictError, and what changes nothing is not logged. No model
    is told: a `Trainer` reads the history's `changed_rows` when its model is next needed.
    """

    def __init__(self, log: Log, history: H) -> None:
        self.history = history
        self.position = 0
        self._log = log

    def catch_up(self) -> H:
        """Fold in what others have appended."""
        for event in self._log.read(self.position):
            self.history.apply(event)
            self.position = event.position
        return self.history

    def ask(self, question: Question) -> Record:
        return self._change("asked", self.history.id_for(question), **details_of(question))

    def bring_in(self, question: Question, label: Hashable, source: str | None = None) -> Record:
        """An answer that was given elsewhere."""
        details = details_of(question) | {"label": label, "source": source}
        return self._change("imported", self.history.id_for(question), **details)

    def answer(self, query: int, label: Hashable, **remarks: Any) -> Record:
        """The remarks are `seconds` and, from a shared queue, `by` and `source`."""
        return self._change("answered", query, label=label, **remarks)

    def skip(self, query: int, **remarks: Any) -> Record:
        return self._change("skipped", query, **remarks)

    def revise(self, query: int, label: Hashable, **remarks: Any) -> Record:
        """Here and in `skip`, the remark `undoes` marks a return to an earlier decision."""
        return self._change("revised", query, label=label, **remarks)

    def retract(self, query: int) -> Record:
        return self._change("retracted", query)

    def release(self, query: int) -> Record:
        return self._change("released", query)

    def resume(self, query: int) -> Record:
        return self._change("resumed", query)

    def reveal(self, query: int) -> Record:
        return self._change("revealed", query)

    def conceal(self, query: int) -> Record:
        """What was revealed never reached the person's screen."""
        return self._change("concealed", query)

    def note(self, query: int, text: str) -> Record:
        return self._change("noted", query, text=text)

    def rate(self, query: int, confidence: int) -> Record:
        return self._change("rated", query, confidence=confidence)

    def state(self, annotator: str | None, statement: Statement) -> None:
        """It replaces that person's earlier one."""
        self._write("stated", annotator=annotator, cues=cues_of(statement))

    def set_outcomes(self, unknown: Collection[int] = (), **sides: Mapping[int, Hashable]) -> None:
        """Outcomes by row, as `taught`, `held_out` or `set_aside`. They replace earlier ones."""
        grouped = {side: rows_by_class(one) for side, one in sides.items()}
        self._write("outcomes", unknown=sorted(unknown) or None, **grouped)

    def _change(self, kind: str, query: int, /, **details: Any) -> Record:
        self._write(kind, query, **details)
        return self.history[query]

    def _write(self, kind: str, query: int | None = None, /, **details: Any) -> None:
        given = {name: value for name, value in details.items() if value is not None}
        event = Event(self.position + 1, kind, query, given, self._now())
        if self.history.apply(event):
            self.position = event.position
            self._log.append(event)

    def _now(self) -> datetime | None:
        """No time, so that a learner's records depend on its seed alone."""
        return None
