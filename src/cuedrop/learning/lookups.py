"""Which rows' true outcomes would teach the model most."""

import numpy as np

from cuedrop.learning.arrays import Flags, Indices
from cuedrop.learning.learner import Learner

_MOST_CANDIDATES = 5000


def worth_looking_up(learner: Learner, count: int, among: Flags) -> Indices:
    """Up to `count` of the rows that `among` marks, the most useful first."""
    pool = learner.observations.pool
    rows = np.random.default_rng(pool.seed).permutation(len(among))
    rows = rows[among[rows]][: max(_MOST_CANDIDATES, count)]
    if not learner.is_fitted:
        return rows[:count]
    chances = learner.snapshot().probabilities(pool.features[rows])
    return rows[np.argsort(chances.max(axis=1), stable=True)[:count]]
