"""Checks on where results go, made before any is written."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.tables.files.sqlite_uri import sqlite_uri

_PROJECT_SUFFIX = ".cuedrop"
_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")


def check_destinations(
    *paths: str | os.PathLike[str] | None, source: str | os.PathLike[str] | None = None
) -> None:
    """Refuse to write over a project or the `source`, or to write two things to one place."""
    seen = {_real(source)} if source else set()
    for given in filter(None, paths):
        path = _real(given)
        if is_project_file(path):
            raise CuedropError(f"{given} names a project, which is never overwritten. Rename it.")
        if path in seen:
            raise CuedropError(f"{given} is named twice. Give each file a name of its own.")
        seen.add(path)


def is_project_file(path: Path) -> bool:
    """Whether this is a project or one of its side files, by the suffix or by being SQLite's.

    Only SQLite may open a live project: closing any other handle drops this process's locks.
    """
    main = Path(_SIDE_FILE.sub("", str(path.absolute())))
    if main.suffix.lower() == _PROJECT_SUFFIX:
        return True
    # Unlike Path.is_file, this answers False where a folder may not be entered.
    if not os.path.isfile(main) or main.stat().st_size == 0:  # noqa: PTH113
        return False
    try:
        with closing(sqlite3.connect(sqlite_uri(main, "immutable=1"), uri=True)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_CANTOPEN:
            raise CuedropError(f"Cannot open {path}. Check its permissions.") from error
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    return True


def _real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))
