"""Replacing a file, or several, whole or not at all."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from polars.exceptions import PolarsError

from cuedrop.errors import CuedropError
from cuedrop.tables.writing.drafts import draft_folder


class _Written(NamedTuple):
    named: str | PathLike[str]
    target: Path
    draft: Path


class Drafts:
    """Files that are to appear together. `replacing_together` gives one."""

    def __init__(self, folders: ExitStack) -> None:
        self._folders = folders
        self._written: list[_Written] = []

    @contextmanager
    def of(self, path: str | PathLike[str]) -> Iterator[Path]:
        """An empty file with the suffix of `path`, in a folder of its own."""
        target = Path(os.path.realpath(Path(path).expanduser()))
        with _explaining(path):
            if target.exists() and not target.is_file():
                raise CuedropError(f"Cannot write {path}: it is not a plain file. Name a file.")
            target.parent.mkdir(parents=True, exist_ok=True)
            folder = self._folders.enter_context(draft_folder(target.parent))
            draft = folder / f"new{Path(path).suffix}"
            draft.touch()
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        self._written.append(_Written(path, target, draft))

    def install(self) -> None:
        """A file that is open in Excel cannot be replaced, so those before it are put back."""
        for named, target, draft in self._written[:-1]:
            with _explaining(named):
                if target.exists():
                    shutil.copy2(target, draft.with_name("old"))
        with ExitStack() as undoing:
            for written in self._written:
                with _explaining(written.named):
                    written.draft.replace(written.target)
                if written is not self._written[-1]:
                    undoing.callback(_put_back, written)
            undoing.pop_all()


@contextmanager
def replacing_together() -> Iterator[Drafts]:
    """If the block ends without an error, every draft takes its place. Otherwise none does."""
    with ExitStack() as folders:
        drafts = Drafts(folders)
        yield drafts
        drafts.install()


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Give a temporary path, which takes the place of `path` if the block ends without an error."""
    with replacing_together() as drafts, drafts.of(path) as draft:
        yield draft


def _put_back(written: _Written) -> None:
    with _explaining(written.named):
        if (old := written.draft.with_name("old")).exists():
            old.replace(written.target)
        else:
            written.target.unlink()


@contextmanager
def _explaining(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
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
