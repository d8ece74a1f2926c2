"""Noticing that an open project's file has been replaced, as when a backup is copied over it.

No lock keeps `cp` out, and what is in memory would then be written into a file that it does not
fit. Nor can the new file simply be read afresh: its queries may be about other rows than those
that people hold. So the project refuses until it is opened again.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cuedrop.projects.errors import StorageError
from cuedrop.projects.storage.connections import user_version


class Watch:
    """Keeps the latest event that was read. Its time, in microseconds, tells copies apart."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection
        self._version = user_version(connection)
        self._position = 0
        self._event: object = None
        connection.execute("PRAGMA cache_spill = OFF")  # Only a commit touches the file.

    def check(self) -> None:
        """Refuse a file that does not go on from what was read."""
        # SQLite trusts its cache while a counter in the file is the same, as a copy's may be.
        self._connection.execute("PRAGMA shrink_memory")
        version = user_version(self._connection)
        if version != self._version or self._event_at(self._position) != self._event:
            raise self._replaced()

    def has_read(self, position: int) -> None:
        if position > self._position:
            event = self._event_at(position)
            self.check()
            self._position, self._event = position, event

    @contextmanager
    def committing(self) -> Iterator[None]:
        """Commit the transaction that has begun, unless the file changes while the block runs."""
        before = self._stamp()
        self.check()
        yield
        (position,) = self._connection.execute("SELECT max(position) FROM log").fetchone()
        event = self._event_at(position)
        if self._stamp() != before:
            raise self._replaced()
        self._connection.execute("COMMIT")
        self._position, self._event = position, event

    def _event_at(self, position: int) -> object:
        statement = "SELECT at, checksum FROM log WHERE position = ?"
        return self._connection.execute(statement, [position]).fetchone()

    def _stamp(self) -> tuple[int, int, int] | None:
        with suppress(OSError):
            found = self._path.stat()
            return found.st_ino, found.st_size, found.st_mtime_ns
        return None

    def _replaced(self) -> StorageError:
        return StorageError(
            f"{self._path} was replaced while it was open, so nothing more is read or saved. "
            "To go on from the file that is there now, stop cuedrop and open the project again."
        )
