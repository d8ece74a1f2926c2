"""The events that only a project has, and the time on every event."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

from cuedrop.errors import CuedropError
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import Log, MemoryLog
from cuedrop.learning.record.outcomes import rows_by_class
from cuedrop.learning.record.record import Record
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

    def note(self, query: int, text: str) -> Record:
        if len(text) > MAX_NOTE:
            raise CuedropError(f"A note holds up to {MAX_NOTE:,} characters. Shorten it.")
        # Half an emoji, which JSON can carry, would make every later export fail.
        return super().note(query, text.strip().encode(errors="replace").decode())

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
