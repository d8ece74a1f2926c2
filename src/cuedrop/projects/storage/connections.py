"""Connecting to SQLite, and turning its failures into errors that a user can act on.

Only SQLite ever opens a project's file. Closing any other handle on it would drop the locks that
this process's connections hold.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cuedrop.projects.errors import StorageError, StorageFullError
from cuedrop.tables.files.sqlite_uri import sqlite_uri

_LOCK_SECONDS = 20.0
# The statements here never vary, so one that SQLite cannot run or decode means a changed schema.
_SIGNS_OF_DAMAGE = (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def open_sqlite(path: Path, options: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        sqlite_uri(path.resolve(), options),
        uri=True,
        timeout=_LOCK_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;")
    except BaseException:
        connection.close()
        raise
    return connection


def user_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def damaged(path: Path, sign: object) -> StorageError:
    return StorageError(f"{path.name} is damaged ({sign}). Restore it from a backup.")


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from error
    except UnicodeDecodeError as error:  # SQLite's own message quoted damaged text
        raise damaged(path, "it holds text that cannot be read") from error


def _explained(error: sqlite3.DatabaseError, path: Path) -> StorageError:
    code = getattr(error, "sqlite_errorcode", 0)
    if code == sqlite3.SQLITE_READONLY_DBMOVED:
        return StorageError(
            f"{path} was replaced, moved or deleted while it was open, so this was not saved. If "
            "it was moved, put it back, or open it where it is now. Otherwise take a backup before "
            "you close the project, since that holds every earlier answer."
        )
    if code & 0xFF in _SIGNS_OF_DAMAGE:
        return damaged(path, error)
    if code & 0xFF == sqlite3.SQLITE_FULL:
        return StorageFullError(
            f"The disk that holds {path.name} is full, so this was not saved. "
            "Free some space and try again."
        )
    mend = "Check the disk's free space, and that the file and its folder are writable."
    if code & 0xFF == sqlite3.SQLITE_BUSY:
        mend = "Another program is holding it: close that and try again."
    return StorageError(f"Cannot use {path.name}: {error}. {mend}")
