"""The project's file as a whole: recognising one, making one, copying one and upgrading one.

It keeps a rollback journal and no write-ahead log, so every committed answer is in the file itself
and goes wherever the file is moved or copied.
"""

import atexit
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.projects.errors import StorageError
from cuedrop.projects.storage.checking import check_structure, check_whole, understanding
from cuedrop.projects.storage.connections import open_sqlite, storage_errors, user_version
from cuedrop.projects.storage.migrations import MIGRATIONS
from cuedrop.projects.storage.schema import create_tables
from cuedrop.tables.writing.drafts import draft_folder

SUFFIX = ".cuedrop"
APPLICATION_ID = int.from_bytes(b"cued")
# A new kind of event, or a new setting, needs a new version too.
VERSION = 3


def is_project(path: str | os.PathLike[str]) -> bool:
    """Tell a project from a table or a database, by its suffix or by the stamp in it."""
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    # Unlike Path.is_file, this answers False where a folder may not be entered.
    return os.path.isfile(path) and _read_stamp(path)[0] == APPLICATION_ID  # noqa: PTH113


def up_to_date(path: Path) -> Path:
    """Check a project's file, upgrade it if it is old, and give the file to connect to.

    That is `path`, unless it is old and may not be written: then it is a read-only upgraded copy.
    """
    version = _read_version(path)
    with storage_errors(path):
        if version < VERSION and not _is_writable(path):
            return _upgraded_copy(path)
        if version < VERSION:
            _upgrade(path.resolve())
        with closing(open_sqlite(path, "mode=rw")) as connection:
            check_structure(connection, path)
    return path


def refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise CuedropError(
            f"{path} already exists, and a project is never overwritten. "
            "Open it to resume, or choose another name."
        )
    if leftover := _side_file(path):
        raise CuedropError(
            f"{leftover} belongs to an earlier project of this name, which was not closed. "
            "If you moved that project, move this file with it; otherwise delete it."
        )


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """Fill a new project in one transaction. It appears under its name whole, or not at all."""
    with new_file(path) as connection:
        connection.execute("BEGIN")
        create_tables(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        yield connection
        connection.execute(f"PRAGMA user_version = {VERSION}")
        connection.commit()


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    refuse_to_overwrite(path)
    if not path.parent.is_dir():
        raise CuedropError(f"The folder {path.parent} does not exist. Make it, or choose another.")
    with storage_errors(path), _draft(path) as draft:
        with closing(open_sqlite(draft, "mode=rwc")) as connection:
            yield connection
        refuse_to_overwrite(path)
        path.touch(exist_ok=False)  # Of two who create at once, only one gets the name.
        _install(draft, path)


def _upgrade(path: Path) -> None:
    """Migrate in one transaction, and keep the old file beside it."""
    with closing(open_sqlite(path, "mode=rw")) as connection, _draft(path) as draft:
        # Held until the connection closes, and refused while anyone else is using the file.
        connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        if (version := user_version(connection)) < VERSION:  # Another process may have come first.
            _migrate_a_copy(connection, path, draft)  # So a damaged file is left untouched.
            draft.unlink()
            with closing(open_sqlite(draft, "mode=rwc")) as kept:
                connection.backup(kept)
            shutil.copymode(path, draft)
            with _migrating(connection, path):
                _install(draft, path.with_name(f"{path.name}.format-{version}.bak"))


def _upgraded_copy(path: Path) -> Path:
    folder = tempfile.mkdtemp(prefix="cuedrop-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, path.name)
    with closing(_look_at(path)) as old:
        _migrate_a_copy(old, path, copy)
    return copy


def _migrate_a_copy(old: sqlite3.Connection, path: Path, copy: Path) -> None:
    check_structure(old, path)
    with closing(open_sqlite(copy, "mode=rwc")) as connection:
        old.backup(connection)
        with _migrating(connection, path):
            pass
    with closing(open_sqlite(copy, "mode=ro")) as connection:  # A new one reads the schema anew.
        check_whole(connection, path)


@contextmanager
def _migrating(connection: sqlite3.Connection, path: Path) -> Iterator[None]:
    """Run the migrations, then the block, and only then commit."""
    version = user_version(connection)
    connection.executescript("PRAGMA journal_mode = DELETE; BEGIN;")
    with understanding(path, "its log"):
        for step in range(version, VERSION):
            MIGRATIONS[step](connection)
    connection.execute(f"PRAGMA user_version = {VERSION}")
    yield
    connection.commit()


def _read_version(path: Path) -> int:
    if not os.path.isfile(path):  # noqa: PTH113
        raise CuedropError(f"There is no project at {path}. `cuedrop label DATA` starts one.")
    application, version = _read_stamp(path)
    if application != APPLICATION_ID or version < 1:
        raise CuedropError(
            f"{path} is not a cuedrop project, or is a damaged one, and was left untouched. "
            f"Name the {SUFFIX} file that `cuedrop label` made."
        )
    if version > VERSION:
        raise CuedropError(
            f"{path} has format {version}, or is damaged: this cuedrop reads up to format "
            f"{VERSION}. It was left untouched: upgrade cuedrop to open it."
        )
    return version


def _read_stamp(path: Path) -> tuple[int, int]:
    """The application id and the format's version. Both are 0 where the file is not SQLite's."""
    with storage_errors(path):
        try:
            with closing(_look_at(path)) as connection:
                (application,) = connection.execute("PRAGMA application_id").fetchone()
                version = user_version(connection)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_NOTADB:
                return 0, 0
            raise
    return application, version


def _look_at(path: Path) -> sqlite3.Connection:
    # Format 1 has a write-ahead log, which SQLite cannot begin where it may not write.
    is_frozen = not _is_writable(path) and not _side_file(path)
    return open_sqlite(path, "immutable=1" if is_frozen else "mode=rw")


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _side_file(path: Path) -> Path | None:
    sides = (Path(f"{path.resolve()}-{kind}") for kind in ("journal", "wal"))
    return next(filter(os.path.lexists, sides), None)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    try:
        with draft_folder(path.parent) as folder:
            yield folder / "new"
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}. Try another place.") from error


def _install(draft: Path, path: Path) -> None:
    draft.replace(path)
    if os.name == "posix":  # The new name survives a power cut only once its folder is synced.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
