"""Hidden folders in which files are made, so that none is seen half written.

A writer holds a lock for as long as it has its folder, and the system frees that when the writer
dies. The lock is SQLite's, since that one works on every system, between threads too.
"""

import platform
import secrets
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

# A shared disk may not pass locks on, so each machine clears away only its own drafts.
_PREFIX = f".cuedrop-{zlib.crc32(platform.node().encode(errors='replace')):08x}-"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A new folder that lasts as long as the block. Those of killed writers are removed first."""
    for other in parent.glob(f"{_PREFIX}*.draft"):
        with suppress(sqlite3.Error, OSError), _locked(other):
            shutil.rmtree(other)
    folder = parent / f"{_PREFIX}{secrets.token_hex(6)}.draft"
    with ExitStack() as stack:
        with suppress(sqlite3.OperationalError):  # Where no lock can be had, none is cleared away.
            stack.enter_context(_locked(folder))
        folder.mkdir()
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock's file is made before the folder, and goes after it."""
    lock = folder.with_suffix(".lock")
    try:
        with closing(sqlite3.connect(lock, timeout=0)) as connection:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
            yield
    finally:
        with suppress(OSError):
            if not folder.exists():
                lock.unlink()
