"""A labelled table, made ready for a simulation."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from cuedrop.cues import Codes
from cuedrop.datasets import SAMPLES
from cuedrop.errors import CuedropError
from cuedrop.learning.classes import check_limits, favoured_class
from cuedrop.tables import Table, as_table, read_table, source_name
from cuedrop.tables.target import read_target

_FEWEST_ROWS = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """A table's attributes and its true labels, apart. `load_problem` makes one."""

    name: str
    table: Table
    target: str
    classes: tuple[str, ...]
    labels: Codes
    """Each row's position in `classes`. Of two classes, the second is the positive one."""
    ranked: int = -1
    """The position of the class that a shortlist ranks by."""
    unlabelled: int = 0
    """How many rows were left out because their target is a gap."""
    credit: str = ""
    disguise: str | None = None
    undisguised: Table | None = None
    """What the annotators read, where `table` is in a disguise."""

    def __post_init__(self) -> None:
        if not self.attributes:
            raise CuedropError(
                f"There is no attribute to learn {self.target!r} from. "
                "Add a column of numbers, categories or dates."
            )
        if len(self.labels) < _FEWEST_ROWS:
            raise CuedropError(
                f"A simulation needs at least {_FEWEST_ROWS} labelled rows, "
                f"but has {len(self.labels)}."
            )
        counts = np.bincount(self.labels, minlength=len(self.classes))
        if counts.min() < 2:
            raise CuedropError(
                f"The class {self.classes[counts.argmin()]!r} of {self.target!r} has "
                f"{counts.min()} of the {len(self.labels)} rows, but needs two: one to start from "
                "and one to test on. Use more rows, merge classes with --positive, or name "
                "another --target."
            )

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.table.columns if column.is_attribute)

    def sampled(self, rows: int | None, seed: int) -> "Problem":
        """This problem with at most `rows` of its rows, drawn at random."""
        if rows is None or rows >= len(self.labels):
            return self
        kept = np.sort(np.random.default_rng(seed).choice(len(self.labels), rows, replace=False))
        with blaming(self.name):
            return replace(self, table=self.table.take(kept), labels=self.labels[kept])


def load_problem(
    data: Any,
    *,
    name: str | None = None,
    target: str | None = None,
    positive: object = None,
    exclude: Sequence[str] = (),
    read: Callable[[str], Table] = read_table,
) -> Problem:
    """Split a file, a `sample:NAME` or a frame into its attributes and its target.

    `target` is by default the last column. `positive` is the value, or the values, that count as
    "yes"; the others become one class. `exclude` names columns to leave out.
    """
    source = fspath(data) if isinstance(data, str | PathLike) else ""
    table = read(source) if isinstance(data, str | PathLike) else as_table(data)
    name = name or Path(source_name(source).removeprefix("sample:")).stem or "table"
    sample = SAMPLES.get(name) if source == f"sample:{name}" else None
    with blaming(name):
        if not isinstance(target, str | int | None):
            raise CuedropError("target takes a column's name. Add the labels as a last column.")
        target = table.names[-1] if target is None else table.resolve(target)
        if positive is None and sample and target == sample.target:
            positive = sample.positive
        truth = read_target(table, target, positive=positive)
        if positive is None:  # Otherwise they are merged into two, under names that join theirs.
            check_limits(truth.classes, f"The target {target!r}")
        labelled = np.flatnonzero(truth.codes >= 0)
        classes = tuple(map(str, truth.classes))
        favoured = favoured_class(classes, table[target].kind == "ordered")
        return Problem(
            name=name,
            table=table.drop(target, *exclude).take(labelled),
            target=target,
            classes=classes,
            labels=truth.codes[labelled],
            ranked=classes.index(favoured) if positive is None else 1,
            unlabelled=len(table) - len(labelled),
            credit=sample.credit if sample else "",
        )


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Say which of several tables a user's mistake is in."""
    try:
        yield
    except CuedropError as error:
        raise CuedropError(f"{name}: {error}") from error
