"""The tables of a project's file. Each row ends in a checksum, since SQLite keeps none."""

import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

_TABLES = (
    "properties (name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "table_parts (batch INTEGER NOT NULL, part INTEGER NOT NULL, parts INTEGER NOT NULL, "
    "content BLOB NOT NULL",
    "tokens (hash TEXT PRIMARY KEY, annotator TEXT NOT NULL, created TEXT NOT NULL, revoked TEXT",
    "log (position INTEGER PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, query INTEGER, "
    "details TEXT NOT NULL",
)


def create_tables(connection: sqlite3.Connection) -> None:
    for table in _TABLES:
        connection.execute(f"CREATE TABLE {table}, checksum INTEGER NOT NULL)")
    for change in ("update", "delete"):
        connection.execute(
            f"CREATE TRIGGER log_is_not_{change}d BEFORE {change} ON log "
            "BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END"
        )


def put_row(connection: sqlite3.Connection, table: str, *values: Any) -> None:
    """Add a row. A property or a token takes the place of the one with its key."""
    verb = "REPLACE" if table in ("properties", "tokens") else "INSERT"
    statement = f"{verb} INTO {table} VALUES ({'?, ' * len(values)}?)"
    connection.execute(statement, [*values, _checksum(values)])


def read_rows(
    connection: sqlite3.Connection, table: str, clause: str = "", *parameters: Any
) -> list[Sequence[Any]]:
    rows = connection.execute(f"SELECT * FROM {table} {clause}", parameters).fetchall()
    if any(_checksum(row[:-1]) != row[-1] for row in rows):
        raise sqlite3.DatabaseError(f"a checksum in its {table} is wrong")
    return [row[:-1] for row in rows]


def _checksum(values: Sequence[Any]) -> int:
    """CRC-32 of the values, each followed by a zero byte: a blob as it is, others as UTF-8 text."""
    crc = 0
    for value in values:
        data = value if isinstance(value, bytes | memoryview) else str(value).encode()
        crc = zlib.crc32(b"\0", zlib.crc32(data, crc))
    return crc
