"""Which rows' true outcomes are most worth looking up."""

import warnings

import numpy as np

from cuedrop.learning.arrays import Flags, Indices
from cuedrop.learning.follower import Follower
from cuedrop.threads import one_thread

MOST_LOOKUPS = 1000
_CANDIDATES = 5000


def worth_looking_up(learner: Follower, count: int, among: Flags) -> Indices:
    """Up to `count` of the rows that `among` marks, the most useful first.

    The rows are clustered, each weighed by the model's doubt about it, and the row in the middle
    of each cluster is chosen. The least sure rows alone would be many copies of one hard case.
    """
    from scipy.optimize import linear_sum_assignment
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    seen = learner.observations
    rng = np.random.default_rng([seen.pool.seed, seen.outcome_count])
    rows = rng.permutation(np.flatnonzero(among))[:_CANDIDATES]
    features, doubt = seen.pool.features[rows], np.ones(len(rows))
    if learner.is_fitted:
        likeliest = learner.snapshot().probabilities(learner.rows(rows)).max(axis=1)
        doubt = likeliest * (1 - likeliest) + 1e-6
    clusters = KMeans(min(count, len(rows)), n_init=1, random_state=int(rng.integers(2**31)))
    with one_thread(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than clusters
        distances = clusters.fit_transform(features, sample_weight=doubt)
    middles = linear_sum_assignment(distances.T)[1]
    weights = np.bincount(clusters.labels_, doubt, minlength=len(middles))
    return np.asarray(rows[middles[np.argsort(-weights, stable=True)]])
