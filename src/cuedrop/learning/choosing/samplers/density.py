"""Samplers that weigh uncertainty against how crowded a row's neighbourhood is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.choosing.samplers.protocol import Situation
from cuedrop.learning.choosing.samplers.uncertainty import entropy, least_confidence
from cuedrop.learning.pool import Pool

# Density is measured against this many reference rows, which keeps its cost linear in the pool.
_NEIGHBOURS = 256
_RUN = 1024
_KEPT_DENSITIES = 8


def density(features: Floats, reference: Floats) -> Floats:
    """For each row, the mean of 1 / (1 + Euclidean distance) to the reference rows."""
    others = reference.astype(np.float64)
    lengths = (others**2).sum(axis=1)
    result = np.empty(len(features))
    for start in range(0, len(features), _RUN):
        run = features[start : start + _RUN].astype(np.float64)
        squared = run @ (-2 * others.T)
        squared += lengths
        squared += (run**2).sum(axis=1)[:, None]
        distances = np.sqrt(np.maximum(squared, 0, out=squared), dtype=np.float32)
        result[start : start + _RUN] = (1 / (1 + distances)).mean(axis=1)
    return result


def correlated(features: Floats, labels: Indices, level: float) -> Flags:
    """The features whose correlation with the labels has a p-value of at most `level`.

    With more than two classes this is the one-way F-test, which Pearson's test is a case of.
    """
    members = labels == np.unique(labels)[:, None]
    between_freedom, within_freedom = len(members) - 1, len(labels) - len(members)
    if within_freedom < 1:
        return np.zeros(features.shape[1], dtype=bool)
    centred = features - features.mean(axis=0, dtype=np.float64)
    between = ((members @ centred) ** 2 / members.sum(axis=1)[:, None]).sum(axis=0)
    explained = np.minimum(between / np.maximum((centred**2).sum(axis=0), 1e-12), 1.0)
    return np.asarray(betainc(within_freedom / 2, between_freedom / 2, 1 - explained) <= level)


class _Densities:
    """The pool's densities over the last few sets of features."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._known: dict[bytes, Floats] = {}

    def over(self, chosen: Flags) -> Floats:
        key = chosen.tobytes()
        if key not in self._known:
            if len(self._known) == _KEPT_DENSITIES:
                del self._known[next(iter(self._known))]
            reference = self._pool.reference[:_NEIGHBOURS, chosen]
            self._known[key] = density(self._pool.features[:, chosen], reference)
        return self._known[key]


@dataclass(frozen=True)
class InformationDensity:
    """Entropy × density (Settles and Craven, 2008): uncertain rows that are also typical."""

    def rank(self, situation: Situation, count: int) -> Indices:
        features, predictor = situation.pool.features, situation.predictor
        crowding = situation.pool.cached(_Densities).over(np.ones(features.shape[1], dtype=bool))
        return situation.best(
            lambda rows: entropy(predictor.probabilities(features[rows])) * crowding[rows], count
        )


@dataclass(frozen=True)
class InverseDensity:
    """1 − max p − 4 × density, over the features that correlate with the labels so far.

    From Ravichandran et al., Frontiers in AI 7 (2024).
    """

    weight: float = 4.0
    level: float = 0.001

    def rank(self, situation: Situation, count: int) -> Indices:
        features, examples = situation.pool.features, situation.examples
        chosen = correlated(features[examples.rows], examples.labels, self.level)
        crowding = situation.pool.cached(_Densities).over(chosen) if chosen.any() else None

        def score(rows: Indices) -> Floats:
            doubt = least_confidence(situation.predictor.probabilities(features[rows]))
            return doubt if crowding is None else doubt - self.weight * crowding[rows]

        return situation.best(score, count)
