"""Replacing a file whole or not at all."""

import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from polars.exceptions import PolarsError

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
    except (OSError, PolarsError) as error:
        # Polars reports a failed write in its own errors, with the system's number in the text.
        found = re.search(r"os error (\d+)", str(error))
        if not found and not isinstance(error, OSError):
            raise
        number = int(found[1]) if found else getattr(error, "errno", None)
        is_full = number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        mend = "Free some disk space" if is_full else "Close it if it is open in another program"
        raise CuedropError(
            f"Cannot write {path}: {os.strerror(number) if number else error}. "
            f"{mend}, or choose another place."
        ) from error
