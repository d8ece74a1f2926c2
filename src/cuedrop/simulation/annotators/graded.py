"""Graded cues: how far toward "yes" each value of an attribute lies."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from cuedrop.cues import Codes, Floats
from cuedrop.tables import Column


@dataclass(frozen=True)
class GradedCue:
    """An attribute's normal score, turned to rise with the class's position.

    A category's levels are first ordered by their mean class. A number's gap counts as its median.
    """

    column: Column
    values: Floats
    """The distinct numbers in the pool, with NaN last."""
    grades: Floats
    validity: float
    """Its correlation with the truth."""

    @classmethod
    def of(cls, column: Column, labels: Codes) -> Self:
        values, places, counts = np.unique(column.numbers, return_inverse=True, return_counts=True)
        if column.kind in ("number", "date", "ordered"):
            known = ~np.isnan(values)
            grades: Floats = np.zeros(len(values))
            grades[known] = _normal_scores(counts[known])
        else:
            order = np.argsort(np.bincount(places, labels) / counts, kind="stable")
            grades = _normal_scores(counts[order])[order.argsort()]
        validity = np.corrcoef(grades[places], labels)[0, 1] if np.ptp(grades) else 0.0
        return cls(column, values, grades * np.copysign(1, validity), float(abs(validity)))

    def grade(self, numbers: Floats | float) -> Floats:
        return np.asarray(self.grades.take(self.values.searchsorted(numbers), mode="clip"))


def _normal_scores(counts: Codes) -> Floats:
    """Of the mid-rank of each group of equal values."""
    return np.asarray(ndtri((counts.cumsum() - counts / 2) / counts.sum()))
