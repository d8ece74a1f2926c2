"""Checks on where results go, made before any is written."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from cuedrop.errors import CuedropError

_PROJECT_SUFFIX = ".cuedrop"
_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")


def check_destinations(*paths: str | os.PathLike[str] | None) -> None:
    """Refuse to write over a project or its side files, or to write two things to one place."""
    seen = set()
    for given in filter(None, paths):
        path = Path(os.path.realpath(Path(given).expanduser()))
        main = Path(_SIDE_FILE.sub("", str(path)))
        if main.suffix.lower() == _PROJECT_SUFFIX or _is_database(main):
            raise CuedropError(f"{given} names a project, which is never overwritten. Rename it.")
        if path in seen:
            raise CuedropError(f"{given} is named twice. Give each file a name of its own.")
        seen.add(path)


def _is_database(path: Path) -> bool:
    """Only SQLite may open a live project: closing any other handle drops this process's locks."""
    # Unlike Path.is_file, this answers False where a folder may not be entered.
    if not os.path.isfile(path) or path.stat().st_size == 0:  # noqa: PTH113
        return False
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_CANTOPEN:
            raise CuedropError(f"Cannot open {path}. Check its permissions.") from error
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    return True
