"""The events that only a project has, and the time on every event."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import Log, MemoryLog
from cuedrop.learning.record.outcomes import rows_by_class
from cuedrop.learning.record.record import Record
from cuedrop.projects.errors import RowFullError
from cuedrop.projects.record import clock
from cuedrop.projects.record.batches import Change, Kind, spans_of
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.settings import Settings, to_json

MAX_NOTE = 10_000


class ProjectJournal(Journal[ProjectHistory]):
    def __init__(self, log: Log) -> None:
        super().__init__(log, ProjectHistory())
        self._dated: datetime | None = None

    @classmethod
    def rehearsing(cls, history: ProjectHistory) -> "ProjectJournal":
        """One that goes on from a copy of this history, and whose events are kept nowhere."""
        twin = cls(MemoryLog())
        twin.history, twin.position = history.copy(), history.position
        return twin

    def configure(self, settings: Settings) -> None:
        self._write("configured", **to_json(settings))

    def add_rows(self, count: int) -> None:
        self._write("rows-added", rows=count)

    def add_batch(
        self,
        kind: Kind,
        name: str | None,
        lines: int,
        digest: str | None,
        rows: Iterable[int] = (),
        outcomes: Mapping[int, Hashable] | None = None,
        answers: Sequence[Change] = (),
    ) -> int:
        """Note what a file said, and give its number."""
        said = {
            "rows": spans_of(rows),
            "outcomes": rows_by_class(outcomes or {}),
            "answers": answers,
        }
        filled = {part: value for part, value in said.items() if value}
        self._write("batch", kind=kind, name=name, lines=lines, digest=digest, **filled)
        return len(self.history.batches.every)

    def withdraw(self, batch: int) -> None:
        self._write("withdrawn", batch=batch)

    def set_related(self, rows: Iterable[int]) -> None:
        self._write("related", rows=sorted(rows))

    def list_lookups(self, **rows: Sequence[int]) -> None:
        """Rows that were `suggested` or `drawn`."""
        self._write("lookups", **rows)

    def consent(self, person: str) -> None:
        self._write("consented", annotator=person)

    def unassign(self, queries: Sequence[int]) -> None:
        """Take these queries out of the trial's arms. Their answers serve the project alone."""
        if queries:
            self._write("unassigned", queries=queries)

    def abandon_trial(self) -> None:
        self._write("trial-abandoned")

    def conclude_trial(self, result: Mapping[str, Any]) -> None:
        self._write("trial-concluded", **result)

    def answer(self, query: int, label: Hashable, **remarks: Any) -> Record:
        """While a page stood open, others may have filled its row, or its arm."""
        history, record = self.history, self.history[query]
        self._check_room_for(record)
        is_new_to_an_arm = record.question.arm is not None and record.status != "answered"
        if history.trial.is_running and is_new_to_an_arm:
            arm = history.arm_for(str(record.annotator))
            is_whole = history.settings.trial_design == "people"
            if arm is None or (is_whole and arm != record.question.arm):
                self.unassign([query])
        return super().answer(query, label, **remarks)

    def retract(self, query: int) -> Record:
        if (record := self.history[query]).status == "skipped":
            self._check_room_for(record)
        return super().retract(query)

    def note(self, query: int, text: str) -> Record:
        if len(text) > MAX_NOTE:
            raise CuedropError(f"A note holds up to {MAX_NOTE:,} characters. Shorten it.")
        # Half an emoji, which JSON can carry, would make every later export fail.
        return super().note(query, text.strip().encode(errors="replace").decode())

    def _check_room_for(self, record: Record) -> None:
        """A row that was skipped or left is taken back only within the overlap."""
        history, overlap = self.history, self.history.settings.overlap
        is_given_up = record.origin == "direct" and record.status in ("skipped", "released")
        is_shared = overlap > 1 and history.outcomes.of(record.row) is None
        if is_given_up and is_shared and history.opinions_due(record.row) >= overlap:
            raise RowFullError(
                "That row has since gone to enough other people, so it takes no more answers."
            )

    @contextmanager
    def dated(self, moment: datetime) -> Iterator[None]:
        """The block's events happened at this earlier time, and have only now arrived."""
        self._dated = moment
        try:
            yield
        finally:
            self._dated = None

    def _now(self) -> datetime:
        return self._dated or clock.now()
