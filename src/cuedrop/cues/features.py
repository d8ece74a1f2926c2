"""Attributes as the centred features of a weighted sum."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cuedrop.cues.cases import Cases, Codes, Floats, median_of, slots_of

MOST_LEVELS = 64


@dataclass(frozen=True)
class Features:
    """Numbers standardised, with a gap at the median; categories one-hot, a gap being a level.

    A hidden attribute's features are 0, their mean. Every field has one entry a feature.
    """

    column: Codes
    slot: Codes
    """The level that a feature marks, as `slots_of` numbers them; -1 for a number."""
    gap: Floats
    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, cases: Cases) -> Self:
        features: list[tuple[int, int, float, float, float]] = []
        for column in range(cases.width):
            _, values = cases.seen(column)
            if not len(values):
                continue
            if cases.categorical[column]:
                shares = np.bincount(slots_of(values)) / len(values)
                common = np.argsort(-shares, kind="stable")[:MOST_LEVELS]
                features += [(column, s, 0, shares[s], 1) for s in sorted(common) if shares[s]]
            else:
                median = median_of(values)
                filled = np.where(np.isnan(values), median, values)
                scale = float(filled.std()) if np.ptp(filled) else 1.0
                features.append((column, -1, median, float(filled.mean()), scale))
        columns, slots, gaps, means, scales = np.array(features, np.float64).reshape(-1, 5).T
        return cls(columns.astype(np.intp), slots.astype(np.intp), gaps, means, scales)

    def encode(self, cases: Cases) -> Floats:
        """(rows, features)."""
        return np.where(cases.shown[:, self.column], self.encode_values(cases.values), 0.0)

    def encode_values(self, values: Floats) -> Floats:
        """(..., attributes) to (..., features), with nothing hidden."""
        raw = values[..., self.column]
        gaps = np.isnan(raw)
        marked = np.where(gaps, 1, raw + 2) == self.slot
        filled = np.where(self.slot < 0, np.where(gaps, self.gap, raw), marked & (raw != -1))
        return (filled - self.mean) / self.scale
