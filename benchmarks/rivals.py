"""Other learners, run on the splits and annotators of a simulation, and a store of runs."""

import hashlib
import importlib
import runpy
import shelve
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import cuedrop
from cuedrop.evaluation import score
from cuedrop.simulation.running.repeat import Repeat
from cuedrop.tables import Table


def frame_of(table: Table) -> pd.DataFrame:
    """The attributes as another library would read them: numbers, and text for categories."""
    frame = {}
    for column in filter(lambda column: column.is_attribute, table.columns):
        numbers = np.asarray(column.numbers, dtype=float)
        if column.kind == "category":
            levels = np.array([*(f"is {level}" for level in column.spec.levels), None])
            numbers = levels[np.nan_to_num(numbers, nan=-1).astype(int)]
        frame[column.name] = numbers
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


@cache
def prototype_learner(script: Path) -> Callable[..., Any]:
    return runpy.run_path(str(script))["Learner"]


def curve_of(make: Callable[..., Any], repeat: Repeat, points: np.ndarray, rate: Any) -> np.ndarray:
    """(METRICS, points) in percent, for a learner that takes a frame and the classes 0, 1, ..."""
    classes = range(len(repeat.problem.classes))
    pool, test = frame_of(repeat.pool), frame_of(repeat.test)
    learner = make(pool, list(classes), base_rate=rate, seed=repeat.learner_seed)
    for row in repeat.start:
        learner.teach(row, int(repeat.pool_labels[row]))
    chances, turns = [], cycle(repeat.team.items())
    for done, point in pairwise([0, *points]):
        for name, answer in islice(turns, point - done):
            query = learner.ask(name) if name else learner.ask()
            shown = (column for column in repeat.pool.columns if column.name not in query.hidden)
            learner.tell(query, answer({c.name: c.value(query.row) for c in shown}, query.row))
        chances.append(learner.predict_proba(test))
    return 100 * np.array(list(score(np.array(chances), repeat.test_labels).values()))


def fingerprint(*rooms: str) -> str:
    """Changes with the code in these rooms of cuedrop, so that no stale run is used."""
    root = Path(cuedrop.__file__).parent
    sources = sorted(path for room in rooms for path in (root / room).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


@contextmanager
def kept_runs(path: Path) -> Iterator[Callable[[object, Callable[[], Any]], Any]]:
    """Give `keep(key, run)`, which runs only what is not yet in the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with shelve.open(path) as store:

        def keep(key: object, run: Callable[[], Any]) -> Any:
            if repr(key) not in store:
                store[repr(key)] = run()
            return store[repr(key)]

        yield keep
