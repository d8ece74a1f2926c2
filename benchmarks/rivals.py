"""An earlier copy of cuedrop, to run beside this one, and a store of finished runs."""

import hashlib
import importlib
import shelve
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import cuedrop
from cuedrop.tables import Table


def frame_of(table: Table) -> pd.DataFrame:
    """The columns as another library would read them: numbers, and text for all else."""
    frame = {}
    for column in table.columns:
        cells = np.asarray(column.numbers, dtype=float)
        if column.kind == "category":
            levels = np.array([*(f"is {level}" for level in column.spec.levels), None])
            cells = levels[np.nan_to_num(cells, nan=-1).astype(int)]
        frame[column.name] = (
            column.written().to_list() if column.kind in ("list", "text") else cells
        )
    return pd.DataFrame(frame)


@cache
def released_learner(source: Path) -> Callable[..., Any]:
    """The `Learner` of another copy of cuedrop, imported beside this one."""

    def unload() -> dict[str, Any]:
        names = [name for name in sys.modules if name.partition(".")[0] == "cuedrop"]
        return {name: sys.modules.pop(name) for name in names}

    ours = unload()
    sys.path.insert(0, str(source))
    theirs = importlib.import_module("cuedrop").Learner
    sys.path.pop(0)
    unload()
    sys.modules.update(ours)
    return theirs


def fingerprint(*rooms: str) -> str:
    """Changes with the code in these rooms of cuedrop, so that no stale run is used."""
    root = Path(cuedrop.__file__).parent
    sources = sorted(path for room in rooms for path in (root / room).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


@contextmanager
def kept_runs(path: Path) -> Iterator[shelve.Shelf[Any]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with shelve.open(path) as store:
        yield store
