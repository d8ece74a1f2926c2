"""Randomness keyed by (seed, purpose, query number), so that resuming needs no replay."""

from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    REFERENCE = 0
    ROW = 1
    MASK = 2
    MODEL = 3
    HOLDOUT = 4


def keyed_rng(seed: int, purpose: Purpose, number: int = 0) -> np.random.Generator:
    return np.random.default_rng((seed, int(purpose), number))
