"""The log in a project's file."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from math import inf

from cuedrop.learning.record.log import Event
from cuedrop.projects.storage.schema import put_row, read_rows


class SqliteLog:
    """What it appends is saved when the connection's transaction is committed."""

    def __init__(self, connection: sqlite3.Connection, end: float = inf) -> None:
        self._connection, self._end = connection, end

    def read(self, after: int) -> Iterator[Event]:
        clause = "WHERE position > ? AND position <= ? ORDER BY position"
        lines = read_rows(self._connection, "log", clause, after, self._end)
        for expected, (position, at, kind, query, details) in enumerate(lines, start=after + 1):
            if position != expected:
                raise sqlite3.DatabaseError(f"event {expected} is missing")
            yield Event(position, kind, query, json.loads(details), datetime.fromisoformat(at))

    def append(self, event: Event) -> None:
        assert self._connection.in_transaction
        assert event.at is not None
        at = event.at.isoformat(timespec="microseconds")
        details = json.dumps(event.details, separators=(",", ":"), allow_nan=False)
        put_row(self._connection, "log", event.position, at, event.kind, event.query, details)
