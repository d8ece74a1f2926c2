"""A project's file and its history in memory, kept in step across threads and processes."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.learning.queries.events import Details, Event
from cuedrop.projects.storage import clock, file_format
from cuedrop.projects.storage.history import ProjectHistory

_PART_BYTES = 1 << 24  # SQLite bounds a value at 1 GB, and a table may be larger.


class Database:
    """One connection to a project, which threads take in turn."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = file_format.connect(path)
        self._lock = threading.RLock()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock, file_format.storage_errors(self.path):
            if self._connection is None:
                raise CuedropError(f"{self.path.name} is closed. Open it again.")
            yield self._connection

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None


class Store(Database):
    """The log, the table and the properties. The file is the truth; the history follows it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._history = ProjectHistory()

    @staticmethod
    def create(path: Path, table: bytes, settings: Details, outcomes: Details) -> None:
        with file_format.creating(path) as connection:
            connection.execute("INSERT INTO properties VALUES ('id', ?)", [secrets.token_hex(8)])
            for start in range(0, len(table), _PART_BYTES):
                part = memoryview(table)[start : start + _PART_BYTES]
                connection.execute("INSERT INTO table_parts (content) VALUES (?)", [part])
            _insert(connection, Event("configured", None, settings, clock.now()))
            _insert(connection, Event("outcomes", None, outcomes, clock.now()))

    def table_bytes(self, batch: int) -> bytes:
        # On a connection of its own, so that a large table keeps nobody waiting.
        with closing(Database(self.path)) as database, database.connected() as connection:
            parts = connection.execute("SELECT content FROM table_parts ORDER BY position")
            return b"".join(content for (content,) in parts)

    def get_property(self, name: str) -> str | None:
        with self.connected() as connection:
            found = connection.execute("SELECT value FROM properties WHERE name = ?", [name])
            return next((str(value) for (value,) in found.fetchall()), None)

    def set_property(self, name: str, value: str) -> None:
        with self.connected() as connection:
            connection.execute("REPLACE INTO properties VALUES (?, ?)", [name, value])

    @contextmanager
    def reading(self) -> Iterator[ProjectHistory]:
        """The history with all that any process has committed, still while the block runs."""
        with self.connected() as connection:
            rows = connection.execute(
                "SELECT at, kind, query, details FROM log WHERE position > ? ORDER BY position",
                [self._history.position],
            )
            for at, kind, query, details in rows.fetchall():
                event = Event(kind, query, json.loads(details), datetime.fromisoformat(at))
                self._history.apply(event)
            yield self._history

    def records(self) -> list[Record]:
        with self.reading() as history:
            return list(history.records)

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
                    self._history = (
                        ProjectHistory()
                    )  # Memory ran ahead of the file: read it afresh.
                connection.rollback()
                raise

    def append(self, kind: str, query: int | None = None, /, **details: Any) -> None:
        """Add an event to the open transaction. Details that are None are left out."""
        with self.connected() as connection:
            assert connection.in_transaction
            given = {name: value for name, value in details.items() if value is not None}
            event = Event(kind, query, given, clock.now())
            _insert(connection, event)
            self._history.apply(event)


def _insert(connection: sqlite3.Connection, event: Event) -> None:
    assert event.at is not None
    details = json.dumps(event.details, separators=(",", ":"), allow_nan=False)
    connection.execute(
        "INSERT INTO log (at, kind, query, details) VALUES (?, ?, ?, ?)",
        [event.at.isoformat(timespec="microseconds"), event.kind, event.query, details],
    )
