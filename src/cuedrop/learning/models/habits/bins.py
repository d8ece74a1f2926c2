"""Attributes cut into bins. A cue gives one answer to all the values in a bin."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Self

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.models.basis import known
from cuedrop.learning.models.habits.words import MOST_WORDS, price_of_a_word
from cuedrop.tables import Column

RANGES = 24


class Bins:
    """A number has a bin for each of its quantiles, and a category one for each level. A list or a
    text has one for each of the `words` that a person looks for, and one for none of them. Each
    attribute's last bin is for gaps.

    All the bins are numbered in one run. `shares` holds each one's part of the reference rows.
    """

    def __init__(self, columns: Sequence[Column], reference: Indices) -> None:
        self.columns, self._reference = columns, reference
        self.names = tuple(column.name for column in columns)
        self.ranged: Flags = np.array([c.has_numbers and c.kind != "category" for c in columns])
        self.sizes = np.array([1 + _count_bins(column) for column in columns])
        self.starts = self.sizes.cumsum() - self.sizes
        self.owners = np.arange(len(columns)).repeat(self.sizes)
        self.ranges = self.starts[self.ranged, None] + np.arange(RANGES)
        """(numbers, RANGES): the bins of each number, from low to high."""
        self.words: Mapping[int, Sequence[int]] = {}
        self.prices = np.zeros(len(columns))
        """What it costs, in log probability, to name each attribute's words."""
        self.edges = np.full((len(columns), RANGES), np.inf)
        """(attributes, RANGES): the greatest value in each bin of a number."""
        for place in np.flatnonzero(self.ranged).tolist():
            edges = _quantile_edges(known(columns[place], reference))
            self.edges[place, : len(edges)] = edges
        self._count_reference()

    def __len__(self) -> int:
        return len(self.columns)

    def looking_for(self, words: Mapping[int, Sequence[int]]) -> Self:
        """The same bins, with these words of each list or text."""
        if not words:
            return self
        twin = copy(self)
        twin.words, twin.prices = words, np.zeros(len(self))
        for place, own in words.items():
            twin.prices[place] = len(own) * price_of_a_word(self.columns[place])
        twin._count_reference()
        return twin

    def of(self, rows: Indices | slice) -> Indices:
        """Shape (rows, attributes)."""
        values = np.concatenate([column.numbers[rows] for column in self.columns], dtype=np.float64)
        values = values.reshape(len(self), -1).T
        own = np.where(self.ranged, (values[..., None] <= self.edges).argmax(axis=2), values)
        for place, words in self.words.items():
            found = self.columns[place].mentions[rows][:, words].toarray()
            own[:, place] = np.where(found.any(axis=1), 1 + found.argmax(axis=1), 0)
        is_gap = np.isnan(values) | (own < 0)
        return np.asarray(self.starts + np.where(is_gap, self.sizes - 1, own).astype(np.intp))

    def sum_by_attribute(self, by_bin: Floats, axis: int = 0) -> Floats:
        return np.add.reduceat(by_bin, self.starts, axis=axis)

    def _count_reference(self) -> None:
        binned = self.of(self._reference)
        self.sample = binned
        self.shares: Floats = np.bincount(binned.ravel(), minlength=len(self.owners)) / len(binned)
        self.used = np.bincount(self.owners[self.shares > 0], minlength=len(self))
        """How many bins each attribute fills."""
        self.clarity, ranges = np.sqrt(self.shares), self.shares[self.ranges]
        """For each bin, from 0 to 1: how far it is from the median, or else how common it is."""
        self.clarity[self.ranges] = abs(2 * ranges.cumsum(axis=1) - ranges - ranges.sum(1)[:, None])


def _count_bins(column: Column) -> int:
    if column.spec.words:
        return 1 + MOST_WORDS
    return len(column.levels) if column.kind == "category" else RANGES


def _quantile_edges(numbers: Floats) -> Floats:
    """The top of each bin but the last. The largest value lies above them all, however common."""
    numbers = np.sort(numbers[~np.isnan(numbers)])
    if not len(numbers) or numbers[0] == numbers[-1]:
        return np.empty(0)
    places = np.arange(1, RANGES) * (len(numbers) - 1) // RANGES
    return np.asarray(np.unique(numbers[places.clip(max=numbers.searchsorted(numbers[-1]) - 1)]))
