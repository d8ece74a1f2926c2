"""Rows of attributes as arrays, with which cells were shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cuedrop.tables import Column, ColumnSpec

Floats = NDArray[np.floating[Any]]
Codes = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Cases:
    """What somebody saw when they decided."""

    specs: tuple[ColumnSpec, ...]
    values: Floats
    """(rows, attributes): a number, or a category's position among its levels. NaN is a gap."""
    shown: Flags
    """(rows, attributes): false where the cell was hidden."""

    @classmethod
    def of(cls, columns: Sequence[Column], shown: Flags | None = None) -> Self:
        values = np.array([column.numbers for column in columns], dtype=np.float64).T
        specs = tuple(column.spec for column in columns)
        return cls(specs, values, np.ones(values.shape, bool) if shown is None else shown)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return len(self.specs)

    @cached_property
    def categorical(self) -> Flags:
        """(attributes,): true where the levels have no order."""
        return np.array([spec.kind in ("category", "list", "text") for spec in self.specs])

    def take(self, rows: Codes | Flags) -> Self:
        return type(self)(self.specs, self.values[rows], self.shown[rows])

    def seen(self, column: int) -> tuple[Flags, Floats]:
        """The rows in which an attribute was shown, and its values there."""
        rows = self.shown[:, column]
        return rows, self.values[:, column][rows]


def median_of(values: Floats) -> float:
    """The median without the gaps; 0 where there is nothing else."""
    known = np.sort(values[~np.isnan(values)])
    return float(known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2 if len(known) else 0.0


def slots_of(values: Floats) -> Codes:
    """Number a category's values from 0: an unknown level, then a gap, then each level."""
    return np.where(np.isnan(values), 1, np.where(values < 0, 0, values + 2)).astype(np.intp)


def sum_by(place: Codes, amounts: Floats, *, places: int = 0) -> Floats:
    """Add up the rows of `amounts` that share a place: (rows, k) to (at least `places`, k)."""
    sums = [np.bincount(place, column, minlength=places) for column in amounts.T]
    return np.array(sums, np.float64).T
