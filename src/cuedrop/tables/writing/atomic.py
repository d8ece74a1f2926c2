"""Replacing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from cuedrop.errors import CuedropError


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
