"""A project's file and its history in memory, kept in step across threads and processes."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.storage import file_format
from cuedrop.projects.storage.checking import check_whole, understanding
from cuedrop.projects.storage.connections import damaged, open_sqlite, storage_errors
from cuedrop.projects.storage.log import SqliteLog
from cuedrop.projects.storage.schema import put_row, read_rows
from cuedrop.projects.storage.watch import Watch
from cuedrop.tables import Table

# A table is stored in parts: reading one keeps writers waiting, and SQLite bounds a value's size.
_PART_BYTES = 1 << 22


class Store:
    """One connection, which threads take in turn. The file is the truth; the history follows it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        file = file_format.up_to_date(path)
        with storage_errors(path):
            mode = "mode=rw" if file == path else "mode=ro"
            connection = open_sqlite(file, mode)
            self._watch = Watch(path, connection)
        self._connection: sqlite3.Connection | None = connection
        self._journal = ProjectJournal(SqliteLog(connection))
        self._opened = path.stat()

    @property
    def is_in_place(self) -> bool:
        """Whether the path still leads to this file, which may have been moved or deleted."""
        with suppress(OSError):
            return os.path.samestat(self.path.stat(), self._opened)
        return False

    @staticmethod
    @contextmanager
    def creating(path: Path, table: Table) -> Iterator[ProjectJournal]:
        """Make a file with this table, and with the events that the block writes."""
        with file_format.creating(path) as connection:
            put_row(connection, "properties", "id", secrets.token_hex(8))
            _put_batch(connection, 0, table)
            yield ProjectJournal(SqliteLog(connection))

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
            if not self._connection.in_transaction:
                self._watch.check()
            yield self._connection

    @contextmanager
    def reading(self) -> Iterator[ProjectHistory]:
        """The history with all that any process has committed, still while the block runs."""
        with self.connected() as connection:
            known = self._journal.position
            try:
                with understanding(self.path, "its log"):
                    history = self._journal.catch_up()
                if self._journal.position > known:
                    self._watch.has_read(self._journal.position)
            except BaseException:  # Even Ctrl+C may leave an event half folded in.
                self._journal = ProjectJournal(SqliteLog(connection))
                raise
            yield history

    @contextmanager
    def writing(self) -> Iterator[ProjectJournal]:
        """One transaction: what the block writes is on disk when it ends, or never happened."""
        with self.connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            committed = None
            try:
                with self._watch.committing(), self.reading():
                    committed = self._journal.position
                    yield self._journal
            except BaseException as error:
                if self._journal.position != committed or not isinstance(error, CuedropError):
                    # Memory ran ahead of the file, or an event was cut short. Read it afresh.
                    self._journal = ProjectJournal(SqliteLog(connection))
                connection.rollback()
                raise

    def history_at(self, position: int) -> ProjectHistory:
        with self.connected() as connection:
            return ProjectJournal(SqliteLog(connection, end=position)).catch_up()

    def add_rows(self, rows: Table) -> None:
        """Add a batch of rows to the open transaction. `Table.extended` must accept them."""
        with self.connected() as connection:
            _put_batch(connection, 1 + len(self._journal.history.added_batches), rows)
            self._journal.add_rows(len(rows))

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
        """Copy the project as it stands between two transactions. Only a whole copy is kept."""
        with file_format.new_file(path) as copy:
            with self.connected() as connection, storage_errors(path):
                connection.backup(copy)
            with storage_errors(self.path):
                check_whole(copy, self.path)


def _put_batch(connection: sqlite3.Connection, batch: int, rows: Table) -> None:
    stored = memoryview(rows.to_bytes())
    starts = range(0, len(stored), _PART_BYTES)
    for part, start in enumerate(starts):
        content = stored[start : start + _PART_BYTES]
        put_row(connection, "table_parts", batch, part, len(starts), content)
