"""Checks on where results go, made before any is written."""

import os
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.projects.file_format import is_project


def check_destinations(*paths: str | os.PathLike[str] | None) -> None:
    """Refuse to write over a project, or to write two things to one place."""
    seen = set()
    for given in filter(None, paths):
        path = Path(os.path.realpath(Path(given).expanduser()))
        if is_project(str(path).removesuffix("-wal").removesuffix("-shm")):
            raise CuedropError(f"{given} names a project, which is never overwritten. Rename it.")
        if path in seen:
            raise CuedropError(f"{given} is named twice. Give each file a name of its own.")
        seen.add(path)
