"""Finished runs, kept in one SQLite file as they come, so that an interrupted grid resumes."""

import json
import sqlite3
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning import get_hiding_policy, get_sampler
from cuedrop.simulation.running.fingerprint import object_fingerprint, source_fingerprint
from cuedrop.simulation.running.grid import Cell, Grid
from cuedrop.simulation.running.repeat import Run

_LIBRARIES = ("numpy", "polars", "scikit-learn", "scipy")


class Checkpoint:
    """The saved runs of one grid. The file may hold other grids' too."""

    def __init__(self, path: Path, grid: Grid) -> None:
        self._path = path
        self._keys = _keys(grid)

    def load(self) -> dict[Cell, Run]:
        with self._database() as database:
            saved = {
                cell: database.execute("SELECT run FROM runs WHERE key = ?", [key]).fetchone()
                for cell, key in self._keys.items()
            }
        return {cell: _from_json(row[0]) for cell, row in saved.items() if row}

    def save(self, runs: Mapping[Cell, Run]) -> None:
        rows = [(self._keys[cell], _to_json(runs[cell])) for cell in runs if cell in self._keys]
        with self._database() as database:
            database.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, run TEXT)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise CuedropError(
                f"Cannot keep finished runs in {self._path}: {error}. Choose a place that can be "
                "written to; if that file is damaged, delete it to start afresh."
            ) from error


def _keys(grid: Grid) -> dict[Cell, str]:
    """Key each run by all that decides it. A run whose code cannot be traced gets no key."""
    installation = source_fingerprint(), *map(version, _LIBRARIES)
    plan = object_fingerprint(grid.plan)
    tables = {
        name: joblib.hash((problem.table.to_bytes(), problem.labels, problem.classes))
        for name, problem in grid.problems.items()
    }
    annotators = {name: object_fingerprint(one) for name, one in grid.annotators.items()}
    arms = {
        arm.name: object_fingerprint(
            (
                get_sampler(arm.sampler),
                get_hiding_policy(arm.hiding),
                arm.base_rate,
                arm.model,
                arm.asks,
                arm.interview,
            )
        )
        for arm in grid.arms
    }
    keys = {}
    for cell in grid.cells():
        annotator, arm = annotators[cell.annotator], arms[cell.arm]
        if plan and annotator and arm:
            parts = (installation, plan, tables[cell.table], annotator, arm, cell.repeat)
            keys[cell] = joblib.hash(parts)
    if unsaved := len(grid.cells()) - len(keys):
        warnings.warn(
            f"{unsaved} runs will not be saved: they use a lambda, or a class that is not at the "
            "top level of a file, so a change to it could not be noticed.",
            stacklevel=5,
        )
    return keys


def _to_json(run: Run) -> str:
    return json.dumps(vars(run), default=np.ndarray.tolist)


def _from_json(text: str) -> Run:
    saved = json.loads(text)
    arrays = {name: np.array(value) for name, value in saved.items() if isinstance(value, list)}
    return Run(**saved | arrays)
