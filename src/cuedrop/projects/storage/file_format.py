"""The project file: recognising one, making one, and upgrading an old one.

Only SQLite ever opens the file. Closing any other handle on it would drop the locks that this
process's connections hold, and another process could then discard their write-ahead log.
"""

import os
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.projects.errors import StorageError, StorageFullError

SUFFIX = ".cuedrop"
APPLICATION_ID = int.from_bytes(b"cued")
VERSION = 1

# MIGRATIONS[n] turns format n into n + 1. A new kind of event or setting needs a new version too.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {}

_SCHEMA = """
CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE table_parts (position INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, annotator TEXT NOT NULL, created TEXT NOT NULL, revoked TEXT
);
CREATE TABLE log (
    position INTEGER PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, query INTEGER,
    details TEXT NOT NULL
);
CREATE TRIGGER log_is_not_updated BEFORE UPDATE ON log
    BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER log_is_not_deleted BEFORE DELETE ON log
    BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
"""
_LOCK_SECONDS = 20.0


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite and the disk into errors that a user can act on."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            message = f"The disk that holds {path.name} is full, so this was not saved."
            raise StorageFullError(f"{message} Free some space and try again.") from error
        mend = {
            sqlite3.SQLITE_BUSY: "Another program is holding it: close that and try again.",
            sqlite3.SQLITE_CORRUPT: "The file is damaged: restore it from a backup.",
        }.get(code, "Check the disk's free space, and that the file and its folder are writable.")
        raise StorageError(f"Cannot use {path.name}: {error}. {mend}") from error


def is_project(path: str | os.PathLike[str]) -> bool:
    """Tell a project from a table, by its suffix or by its being an SQLite file."""
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    # Unlike Path.is_file, this answers False where a folder may not be entered.
    if not os.path.isfile(path) or path.stat().st_size == 0:  # noqa: PTH113
        return False
    return _read_stamp(path) is not None


def connect(path: Path) -> sqlite3.Connection:
    """Connect to a project, upgrading it if it is old. Any other file is left untouched."""
    version = _read_version(path)
    with storage_errors(path):
        if version < VERSION:
            _upgrade(path, version)
        # SQLite cannot keep its side files in a read-only folder, where nobody writes anyway.
        frozen = not os.access(path.resolve().parent, os.W_OK) and not _wal(path).exists()
        return _connect(path, "immutable=1" if frozen else "mode=rw")


def refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise CuedropError(
            f"{path} already exists, and a project is never overwritten. "
            "Open it to resume, or choose another name."
        )
    if os.path.lexists(_wal(path)):
        raise CuedropError(
            f"{_wal(path)} holds the latest answers of an earlier project of this name. "
            "If you moved that project, move this file with it; otherwise delete it."
        )


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """Fill a new project in one transaction. It appears under its name whole, or not at all."""
    if not path.parent.is_dir():
        raise CuedropError(f"The folder {path.parent} does not exist. Make it, or choose another.")
    with storage_errors(path), _draft(path) as draft:
        with closing(_connect(draft, "mode=rwc")) as connection:
            connection.executescript(f"BEGIN; {_SCHEMA}")
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            yield connection
            _seal(connection)
        refuse_to_overwrite(path)
        path.touch(exist_ok=False)  # Of two who create at once, only one gets the name.
        _install(draft, path)


def _upgrade(path: Path, version: int) -> None:
    path = path.resolve()
    backup = path.with_name(f"{path.name}.format-{version}.bak")
    with _draft(path) as draft:
        with closing(_connect(path, "mode=rw")) as old:
            # Held until the connection closes, and refused while anyone else has the file open.
            old.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            with closing(_connect(draft, "mode=rwc")) as copy:
                old.backup(copy)
                copy.execute("BEGIN")
                for step in range(version, VERSION):
                    MIGRATIONS[step](copy)
                _seal(copy)
            with closing(_connect(backup, "mode=rwc")) as kept:
                old.backup(kept)
        _install(draft, path)


def _read_version(path: Path) -> int:
    if not os.path.isfile(path):  # noqa: PTH113
        raise CuedropError(f"There is no project at {path}. `cuedrop label DATA` starts one.")
    application, version = _read_stamp(path) or (None, 0)
    if application != APPLICATION_ID or version < 1:
        raise CuedropError(
            f"{path} is not a cuedrop project, and was left untouched. "
            f"Name the {SUFFIX} file that `cuedrop label` made."
        )
    if version > VERSION:
        raise CuedropError(
            f"{path} has format {version}, and this cuedrop reads up to format {VERSION}. "
            "It was left untouched: upgrade cuedrop to open it."
        )
    return version


def _read_stamp(path: Path) -> tuple[int, int] | None:
    """Read the application id and format version, writing nothing. None: not SQLite."""
    options = "mode=ro" if _wal(path).exists() else "immutable=1"
    with storage_errors(path):
        try:
            with closing(_connect(path, options)) as connection:
                (application,) = connection.execute("PRAGMA application_id").fetchone()
                (version,) = connection.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                return None
            raise
    return application, version


def _connect(path: Path, options: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?{options}",
        uri=True,
        timeout=_LOCK_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _seal(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA user_version = {VERSION}")
    connection.commit()
    connection.execute("PRAGMA journal_mode = WAL")


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        yield draft
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}. Try another place.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _install(draft: Path, path: Path) -> None:
    draft.replace(path)
    if os.name == "posix":  # The new name survives a power cut only once its folder is synced.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _wal(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")
