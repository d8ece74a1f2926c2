"""The stored project joined to its table and its learner."""

import threading
from datetime import timedelta
from pathlib import Path

from cuedrop.errors import CuedropError, PoolExhaustedError
from cuedrop.projects.cards import Card, make_card
from cuedrop.projects.errors import DoneError
from cuedrop.projects.history import Entry, Origin
from cuedrop.projects.pool import Pool
from cuedrop.projects.settings import Settings, from_json
from cuedrop.projects.store import Store, now
from cuedrop.tables import Table

MAX_NOTE = 10_000


class Engine:
    """Loads the table and builds the learner when first needed: an invitation needs neither.

    The methods that log something must be called inside `store.writing()`.
    """

    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        self._loading = threading.Lock()
        self._table: Table | None = None
        self._pool: Pool | None = None

    @property
    def settings(self) -> Settings:
        with self.store.reading() as history:
            return from_json(history.settings)

    @property
    def patience(self) -> timedelta:
        return timedelta(seconds=self.settings.abandon_after)

    @property
    def table(self) -> Table:
        with self._loading:
            if self._table is None:
                self._table = Table.from_bytes(self.store.table_bytes())
            return self._table

    def pool(self) -> Pool:
        """Call this before a transaction too, so that no other process waits while it is built."""
        table = self.table
        with self.store.reading() as history:
            settings = self.settings
            if self._pool is None or self._pool.settings != settings:
                self._pool = Pool(table, settings, history.taught, history.held_out)
            return self._pool

    def card(self, entry: Entry) -> Card:
        return make_card(entry, self.table, self.settings)

    def put(self, annotator: str, origin: Origin, row: int | None = None) -> Entry:
        """Log a new query: about `row`, or about the learner's choice."""
        with self.store.reading() as history:
            try:
                question = self.pool().ask(history.entries, annotator, row)
            except PoolExhaustedError:
                raise DoneError("No row is left to ask about.", "pool") from None
            query = history.next_id
            self.store.append("asked", query, annotator=annotator, origin=origin, **question)
            return history[query]

    def release_abandoned(self) -> None:
        deadline = now() - self.patience
        with self.store.reading() as history:
            for entry in [history[query] for query in sorted(history.pending)]:
                # A queued row stays on offer in the other tool, however long it waits.
                if entry.changed_at < deadline and entry.origin == "direct":
                    self.store.append("released", entry.id)

    def set_note(self, entry: Entry, text: str | None) -> None:
        if text is None:
            return
        if len(text) > MAX_NOTE:
            raise CuedropError(f"A note holds up to {MAX_NOTE:,} characters. Shorten it.")
        # Half an emoji, which JSON can carry, would make every later export fail.
        text = text.strip().encode(errors="replace").decode()
        if text != entry.note:
            self.store.append("noted", entry.id, text=text)
