"""Writing tables so that they read back the same and cannot run as formulas."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.table import Table


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Give a temporary path, which takes the place of `path` if the block ends without an error."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    temporary = target.with_name(f".cuedrop-{secrets.token_hex(6)}{target.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise CuedropError(f"Cannot write {path}: it is not a plain file. Name a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise CuedropError(
            f"Cannot write {path}: {error.strerror or error}. Close it if it is open in another "
            "program, or choose another place."
        ) from error


def write_table(data: Any, path: str | PathLike[str]) -> None:
    write_batches([data], path)


def write_batches(frames: Iterable[Any], path: str | PathLike[str]) -> None:
    frame = pl.concat(f.written() if isinstance(f, Table) else pl.DataFrame(f) for f in frames)
    with replacing(path) as temporary:
        if temporary.suffix == ".parquet":
            frame.write_parquet(temporary)
        else:
            frame.write_csv(temporary)
