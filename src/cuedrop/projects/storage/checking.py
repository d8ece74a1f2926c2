"""Reading all of a project's file, to be sure that it is whole."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polars.exceptions import PanicException, PolarsError

from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.storage.connections import damaged
from cuedrop.projects.storage.log import SqliteLog
from cuedrop.projects.storage.schema import read_rows
from cuedrop.tables import Table

_NONSENSE = (ValueError, LookupError, TypeError, AttributeError, PolarsError, PanicException)


def check_structure(connection: sqlite3.Connection, path: Path) -> None:
    """Checksums cover what the rows hold, and this that none is lost or out of place."""
    if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise damaged(path, "it fails SQLite's integrity check")


def check_whole(connection: sqlite3.Connection, path: Path) -> None:
    """The structure, every checksum, the log's replay, and that the log fits the table."""
    check_structure(connection, path)
    for name in ("properties", "tokens"):
        read_rows(connection, name)
    with understanding(path, "its log"):
        history = ProjectJournal(SqliteLog(connection)).catch_up()
    with understanding(path, "its table"):
        first = _batch(connection, 0)
        added = [len(_batch(connection, 1 + n)) for n in range(len(history.added_batches))]
    with understanding(path, "its log"):
        if not _fits(history, first.names, len(first) + sum(added)):
            raise ValueError


@contextmanager
def understanding(path: Path, part: str) -> Iterator[None]:
    """cuedrop stores only what it can read, so whatever it cannot make sense of is damage."""
    try:
        yield
    except _NONSENSE as error:
        raise damaged(path, f"{part} cannot be read") from error


def _batch(connection: sqlite3.Connection, batch: int) -> Table:
    parts = read_rows(connection, "table_parts", "WHERE batch = ? ORDER BY part", batch)
    return Table.from_bytes(b"".join(content for *_, content in parts))


def _fits(history: ProjectHistory, names: tuple[str, ...], length: int) -> bool:
    """Format 1 had no checksums, so only this shows that a row, class or column is garbled."""
    settings, records, outcomes = history.settings, history.every_record(), history.outcomes.known()
    rows = {*outcomes, *(record.row for record in records)}
    labels = {*outcomes.values(), *(one.label for one in records if one.status == "answered")}
    labels.update(settings.base_rate or (), settings.costs or ())
    columns = {settings.id_column}.union(
        *settings.column_roles().values(), *(record.hidden for record in records)
    )
    return (
        all(row in range(length) for row in rows)
        and labels <= set(settings.classes)
        and columns <= {None, *names}
    )
