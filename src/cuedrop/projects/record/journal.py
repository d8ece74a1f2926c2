"""The events that only a project has, and the time on every event."""

from collections.abc import Sequence
from datetime import datetime

from cuedrop.errors import CuedropError
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import Log
from cuedrop.learning.record.record import Record
from cuedrop.projects.record import clock
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.settings import Settings, to_json

MAX_NOTE = 10_000


class ProjectJournal(Journal[ProjectHistory]):
    def __init__(self, log: Log) -> None:
        super().__init__(log, ProjectHistory())

    def configure(self, settings: Settings) -> None:
        self._write("configured", **to_json(settings))

    def add_rows(self, count: int) -> None:
        self._write("rows-added", rows=count)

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

    def _now(self) -> datetime:
        return clock.now()
