"""Ask where the model is least sure. Each measure maps (rows, classes) chances to (rows,)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.predictors import Binary
from cuedrop.learning.samplers.boundary import BoundarySearch
from cuedrop.learning.samplers.protocol import Situation


def entropy(chances: Floats) -> Floats:
    """−Σ p log p."""
    return np.asarray(entr(chances).sum(axis=1))


def margin(chances: Floats) -> Floats:
    """1 − (largest p − second largest p)."""
    ordered = np.sort(chances, axis=1)
    return np.asarray(1 - ordered[:, -1] + ordered[:, -2])


def least_confidence(chances: Floats) -> Floats:
    """1 − largest p."""
    return np.asarray(1 - chances.max(axis=1))


@dataclass(frozen=True)
class Uncertainty:
    measure: Callable[[Floats], Floats]

    def rank(self, situation: Situation, count: int) -> Indices:
        predictor, features = situation.predictor, situation.pool.features
        if not isinstance(predictor, Binary):
            return situation.best(
                lambda rows: self.measure(predictor.probabilities(features[rows])), count
            )
        # With two classes, every measure ranks by the distance from the boundary.
        search = situation.pool.cached(BoundarySearch)
        rows = search.contenders(predictor.theta, situation.is_open, count)
        if len(rows) == 1:
            return rows
        return situation.best_of(rows, -np.abs(predictor.margins(features[rows])), count)
