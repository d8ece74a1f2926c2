"""Random sampling, and the choice of rows before there is a model."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.choosing.samplers.protocol import Situation

_COLD_CANDIDATES = 8


@dataclass(frozen=True)
class RandomSampler:
    def rank(self, situation: Situation, count: int) -> Indices:
        return situation.rng.choice(situation.open_rows, count, replace=False)


def cold_start(
    features: Floats, is_open: Flags, labelled: Indices, count: int, rng: np.random.Generator
) -> Indices:
    """Random rows that lean away from the labelled ones, where another class is likelier."""
    rows = np.flatnonzero(is_open)
    drawn = rng.choice(rows, min(len(rows), count * _COLD_CANDIDATES), replace=False)
    if not len(labelled):
        return drawn[:count]
    novelty = cdist(features[drawn], features[labelled]).min(axis=1)
    return drawn[np.argsort(-novelty, kind="stable")[:count]]
