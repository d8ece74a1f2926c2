"""The model's numeric view of a table: centred features, so that 0 means "no information"."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.tables import Column, ColumnSpec, as_table

MIN_LEVEL_ROWS = 5
MAX_LEVELS, MAX_WORDS = 30, 50
# Rows are encoded in runs that fit the cache, since a caller's array is read across its rows.
_RUN = 4096


@dataclass(frozen=True)
class Scaled:
    """A number, date or ordered category as a z-score, with a flag if gaps are common."""

    spec: ColumnSpec
    mean: float
    scale: float
    gap_share: float

    @classmethod
    def fit(cls, spec: ColumnSpec, numbers: Floats) -> "Scaled":
        gaps = np.isnan(numbers)
        count = int(np.count_nonzero(gaps))
        known = numbers[~gaps] if count else numbers
        mean, scale = (float(known.mean()), float(known.std())) if len(known) else (0.0, 0.0)
        varies = scale > 1e-14 * abs(mean)
        gap_share = count / len(numbers) if count >= MIN_LEVEL_ROWS else 0.0
        return cls(spec, mean, scale if varies else 1.0, gap_share)

    @property
    def feature_names(self) -> list[str]:
        name = self.spec.name
        return [name, f"{name} is missing"] if self.gap_share else [name]

    def write(self, numbers: Floats, out: Floats) -> None:
        np.divide(np.subtract(numbers, self.mean, dtype=np.float64), self.scale, out=out[0])
        gaps = ~(numbers >= 0) if self.spec.kind == "ordered" else np.isnan(numbers)
        out[0][gaps] = 0.0
        if self.gap_share:
            out[1] = gaps - self.gap_share


@dataclass(frozen=True)
class OneHot:
    """A category as one flag a common level, one for the rare levels together and one for gaps.

    `slots` gives the flag of each level, then of a gap. An unseen level says nothing.
    """

    spec: ColumnSpec
    slots: Sequence[int]
    labels: Sequence[str]
    shares: Sequence[float]

    @classmethod
    def fit(cls, spec: ColumnSpec, numbers: Floats) -> "OneHot":
        gap = len(spec.levels)
        counts = np.bincount(np.where(numbers >= 0, numbers, gap).astype(int), minlength=gap + 1)
        commonest = np.argsort(-counts[:gap], kind="stable")[:MAX_LEVELS]
        # In a tiny table every level is rare, and pooling them would leave nothing to learn from.
        least = MIN_LEVEL_ROWS if len(numbers) >= 20 * MIN_LEVEL_ROWS else 1
        common = [int(level) for level in np.sort(commonest) if counts[level] >= least]
        slots = np.full(gap + 1, len(common))
        slots[common] = range(len(common))
        slots[gap] += 1
        labels = [*(f"= {spec.levels[level]}" for level in common), "is rare", "is missing"]
        shares = np.bincount(slots, counts) / len(numbers)
        used = np.flatnonzero(shares)
        slots = np.where(shares[slots] > 0, np.searchsorted(used, slots), len(used))
        return cls(spec, slots.tolist(), [labels[slot] for slot in used], shares[used].tolist())

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.spec.name} {label}" for label in self.labels]

    @cached_property
    def _by_level(self) -> Floats:
        """Shape (features, levels + 2): the last two columns are a gap and an unseen level."""
        width = len(self.shares)
        by_slot = np.column_stack([np.eye(width) - np.array(self.shares)[:, None], np.zeros(width)])
        return by_slot[:, [*self.slots, width]].astype(np.float32)

    def write(self, numbers: Floats, out: Floats) -> None:
        out[:] = self._by_level[:, np.where(np.isnan(numbers), -2, numbers).astype(np.intp)]


@dataclass(frozen=True)
class Mentions:
    """A list or a text as one flag for each of its commonest words."""

    spec: ColumnSpec
    shares: Sequence[float]

    @classmethod
    def fit(cls, column: Column) -> "Mentions":
        return cls(column.spec, column.mentions.mean(axis=0)[:MAX_WORDS].tolist())

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.spec.name} mentions {w}" for w in self.spec.words[: len(self.shares)]]

    def write(self, mentions: Matrix, out: Floats) -> None:
        out[:] = (mentions[:, : len(self.shares)].toarray() - self.shares).T


class Encoder:
    """Turns attributes into float32 features. Each attribute owns a span of them."""

    def __init__(self, parts: Sequence[Scaled | OneHot | Mentions]) -> None:
        self.parts = tuple(parts)
        self.specs = tuple(part.spec for part in parts)
        self.feature_names = [name for part in parts for name in part.feature_names]
        ends = np.cumsum([len(part.feature_names) for part in parts]).tolist()
        self.spans = {
            spec.name: slice(start, end)
            for spec, start, end in zip(self.specs, [0, *ends], ends, strict=False)
        }

    @classmethod
    def fit(cls, columns: Sequence[Column]) -> "Encoder":
        return cls([_fit_part(column) for column in columns])

    @property
    def owners(self) -> Indices:
        """For each feature, the position of its attribute."""
        return np.arange(len(self.parts)).repeat([len(part.feature_names) for part in self.parts])

    def transform(self, data: Any) -> Floats:
        """Encode a frame, array or Table that has this encoder's columns."""
        return self.encode(as_table(data, like=self.specs).columns)

    def encode(self, columns: Sequence[Column]) -> Floats:
        """Shape (rows, features), stored feature by feature: the faster way to score a pool."""
        cells: list[Matrix] = [one.mentions if one.spec.words else one.numbers for one in columns]
        block = np.empty((len(self.feature_names), len(columns[0])), dtype=np.float32)
        for start in range(0, block.shape[1], _RUN):
            rows = slice(start, start + _RUN)
            for part, span, values in zip(self.parts, self.spans.values(), cells, strict=True):
                part.write(values[rows], block[span, rows])
        return block.T


def _fit_part(column: Column) -> Scaled | OneHot | Mentions:
    if column.spec.words:
        return Mentions.fit(column)
    kind = OneHot if column.kind == "category" else Scaled
    return kind.fit(column.spec, np.ascontiguousarray(column.numbers, dtype=np.float64))
