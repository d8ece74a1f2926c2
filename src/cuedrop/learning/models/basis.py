"""The slots of an additive model. Each has its points, and a row's score is the sum of its slots'.

A number has a slot for each knot of its curve, a category one for each level, and a list or a text
one for each word. Each also has a last slot, for a gap.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.tables import Column, ColumnSpec

# The knots stand at these normal scores. The first is the least value, and the last the greatest.
_KNOTS = ndtr([-np.inf, -2.3, -1.5, -0.9, -0.4, 0, 0.4, 0.9, 1.5, 2.3, np.inf])


@dataclass(frozen=True)
class Term:
    """One attribute. Its curve runs straight from knot to knot, and is level beyond the ends."""

    spec: ColumnSpec
    knots: Sequence[float] = ()
    mean: float = 0.0
    scale: float = 1.0
    shares: Sequence[float] = ()
    """How much of the table falls in each slot, once a basis has measured that."""

    @classmethod
    def fit(cls, column: Column, sample: Indices) -> Self:
        if column.kind == "category" or not column.has_numbers:
            return cls(column.spec)
        numbers = known(column)
        if not len(filled := numbers[~np.isnan(numbers)].astype(np.float64, copy=False)):
            return cls(column.spec, [0.0])
        some = np.sort(np.append(numbers[sample], [filled.min(), filled.max()]))
        some = some[~np.isnan(some)]
        knots = np.unique(some[(_KNOTS * (len(some) - 1)).round().astype(np.intp)])
        return cls(column.spec, knots.tolist(), float(filled.mean()), float(filled.std()) or 1.0)

    @property
    def feature_names(self) -> list[str]:
        name, spec = self.spec.name, self.spec
        knots = [f"{name} at {knot:.10g}" for knot in self.knots]
        words = [f"{name} mentions {word}" for word in spec.words]
        levels = [f"{name} = {level}" for level in spec.levels]
        return [*(knots or words or levels), f"{name} is missing"]

    @property
    def size(self) -> int:
        return 1 + len(self.knots or self.spec.words or self.spec.levels)

    def cells(self, column: Column, rows: Indices | slice) -> tuple[Indices, Indices, Floats]:
        """Which of the rows falls in which slot, and how far. An unseen level falls in none."""
        numbers, gap = column.numbers[rows], self.size - 1
        if self.knots:
            numbers = known(column, rows)
            places = np.where(numbers == numbers, np.interp(numbers, self.knots, range(gap)), gap)
            below, everyone = places.astype(np.intp), np.arange(len(places))
            above, slots = places - below, np.concatenate([below, np.minimum(below + 1, gap)])
            return np.concatenate([everyone] * 2), slots, np.concatenate([1 - above, above])
        if self.spec.words:
            mentioning, words = column.mentions[rows].nonzero()
            blank = np.flatnonzero(np.isnan(numbers))
            found, slots = np.append(mentioning, blank), np.append(words, np.full(len(blank), gap))
        else:
            found = np.flatnonzero(~(numbers < 0))
            slots = np.nan_to_num(numbers[found], nan=gap).astype(np.intp)
        return np.asarray(found, np.intp), slots, np.ones(len(found))


class Basis:
    def __init__(self, parts: Sequence[Term]) -> None:
        self.parts = tuple(parts)
        self.specs = tuple(part.spec for part in parts)
        self.starts = np.cumsum([0, *(part.size for part in parts)])
        ends = pairwise(self.starts.tolist())
        self.spans = {spec.name: slice(*one) for spec, one in zip(self.specs, ends, strict=True)}

    @property
    def feature_names(self) -> list[str]:
        return [name for part in self.parts for name in part.feature_names]

    def encode(self, columns: Sequence[Column], rows: Indices | slice = slice(None)) -> Matrix:
        """Shape (rows, slots), and sparse."""
        cells = [part.cells(one, rows) for part, one in zip(self.parts, columns, strict=True)]
        found, slots, amounts = map(np.concatenate, zip(*cells, strict=True))
        slots += self.starts[:-1].repeat([len(one[0]) for one in cells])
        shape = len(columns[0].numbers[rows]), self.starts[-1]
        return csr_array((amounts, (found, slots)), shape=shape)


def known(column: Column, rows: Indices | slice = slice(None)) -> Floats:
    """The numbers, where an ordered level that was never seen is a gap."""
    numbers = column.numbers[rows]
    return np.where(numbers < 0, np.nan, numbers) if column.levels else numbers
