"""A project's file and its history in memory, kept in step across threads and processes."""

import json
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.learning.record.events import Details, Event
from cuedrop.projects.storage import clock, file_format
from cuedrop.projects.storage.connections import damaged, open_sqlite, storage_errors
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.projects.storage.schema import put_row, read_rows
from cuedrop.tables import Table

# A table is stored in parts: reading one keeps writers waiting, and SQLite bounds a value's size.
_PART_BYTES = 1 << 22


class Store:
    """One connection, which threads take in turn. The file is the truth; the history follows it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._history = ProjectHistory()
        file = file_format.up_to_date(path)
        with storage_errors(path):
            mode = "mode=rw" if file == path else "mode=ro"
            self._connection: sqlite3.Connection | None = open_sqlite(file, mode)
        self._opened = path.stat()

    @property
    def is_in_place(self) -> bool:
        """Whether the path still leads to this file, which may have been moved or deleted."""
        with suppress(OSError):
            return os.path.samestat(self.path.stat(), self._opened)
        return False

    @staticmethod
    def create(path: Path, table: Table, settings: Details, outcomes: Details) -> None:
        with file_format.creating(path) as connection:
            put_row(connection, "properties", "id", secrets.token_hex(8))
            _put_batch(connection, 0, table)
            _put_event(connection, 1, Event("configured", None, settings, clock.now()))
            _put_event(connection, 2, Event("outcomes", None, outcomes, clock.now()))

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock, storage_errors(self.path):
            if self._connection is None:
                raise CuedropError(f"{self.path.name} is closed. Open it again.")
            yield self._connection

    @contextmanager
    def reading(self) -> Iterator[ProjectHistory]:
        """The history with all that any process has committed, still while the block runs."""
        with self.connected() as connection:
            history, clause = self._history, "WHERE position > ? ORDER BY position"
            for line in read_rows(connection, "log", clause, history.position):
                position, at, kind, query, details = line
                if position != history.position + 1:
                    raise damaged(self.path, f"event {history.position + 1} is missing")
                history.apply(Event(kind, query, json.loads(details), datetime.fromisoformat(at)))
            yield history

    @contextmanager
    def writing(self) -> Iterator[ProjectHistory]:
        """One transaction: what the block appends is on disk when it ends, or never happened."""
        with self.connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            changes = connection.total_changes
            try:
                with self.reading() as history:
                    yield history
                connection.execute("COMMIT")
            except BaseException:
                if connection.total_changes != changes:
                    # Memory ran ahead of the file, so read it afresh.
                    self._history = ProjectHistory()
                connection.rollback()
                raise

    def append(self, kind: str, query: int | None = None, /, **details: Any) -> None:
        """Add an event to the open transaction. Details that are None are left out."""
        with self.connected() as connection:
            assert connection.in_transaction
            given = {name: value for name, value in details.items() if value is not None}
            event = Event(kind, query, given, clock.now())
            _put_event(connection, self._history.position + 1, event)
            self._history.apply(event)

    def add_rows(self, rows: Table, **details: Any) -> None:
        """Add a batch of rows to the open transaction. `Table.extended` must accept them."""
        with self.connected() as connection:
            _put_batch(connection, self._history.table_batches, rows)
            self.append("rows-added", rows=len(rows), **details)

    def records(self) -> list[Record]:
        with self.reading() as history:
            return list(history.records)

    def table_batch(self, batch: int) -> Table:
        """The rows that the project began with, which are batch 0, or some that were added."""
        contents: list[bytes] = []
        parts = 1
        while len(contents) < parts:
            with self.connected() as connection:
                clause = "WHERE batch = ? AND part = ?"
                found = read_rows(connection, "table_parts", clause, batch, len(contents))
            if len(found) != 1:
                raise damaged(self.path, "a part of its table is missing")
            *_, parts, content = found[0]
            contents.append(content)
        return Table.from_bytes(b"".join(contents))

    def get_property(self, name: str) -> str | None:
        with self.connected() as connection:
            return {key: str(value) for key, value in read_rows(connection, "properties")}.get(name)

    def set_property(self, name: str, value: str) -> None:
        with self.connected() as connection:
            put_row(connection, "properties", name, value)

    def copy_to(self, path: Path) -> None:
        with self.connected() as connection:
            file_format.copy_to(connection, path)


def _put_event(connection: sqlite3.Connection, position: int, event: Event) -> None:
    assert event.at is not None
    at = event.at.isoformat(timespec="microseconds")
    details = json.dumps(event.details, separators=(",", ":"), allow_nan=False)
    put_row(connection, "log", position, at, event.kind, event.query, details)


def _put_batch(connection: sqlite3.Connection, batch: int, rows: Table) -> None:
    stored = memoryview(rows.to_bytes())
    starts = range(0, len(stored), _PART_BYTES)
    for part, start in enumerate(starts):
        content = stored[start : start + _PART_BYTES]
        put_row(connection, "table_parts", batch, part, len(starts), content)
