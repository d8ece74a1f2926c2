"""Which rows' true outcomes would teach the model most."""

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.learner import Learner

_CANDIDATES = 2000
# How far the truth is taken to lie from the model, as a standard deviation of the log odds.
_DISTANCE = 2.0


def worth_looking_up(learner: Learner, count: int, among: Flags) -> Indices:
    """Up to `count` of the rows that `among` marks, the most useful first.

    Each in turn is the row whose outcome would most narrow the doubt about the predictions for
    the pool, by a normal approximation to a logistic model. So the rows are near the boundary,
    typical of the pool, and unlike each other and the outcomes that are known.
    """
    seen = learner.observations
    pool, known = seen.pool, seen.rows[: seen.outcome_count]
    rows = np.random.default_rng(pool.seed).permutation(len(among))
    rows = rows[among[rows]][: max(_CANDIDATES, count)]
    sample = pool.reference[:_CANDIDATES]

    def weighed(features: Floats) -> Floats:
        """The rows with an intercept, scaled by the square root of what an outcome would tell."""
        design = np.column_stack([features, np.ones(len(features))])
        if not learner.is_fitted or not len(features):
            return design / 2
        likeliest = learner.snapshot().probabilities(features).max(axis=1, keepdims=True)
        return np.asarray(design * np.sqrt(likeliest * (1 - likeliest)))

    candidates, targets, told = map(weighed, (pool.features[rows], sample, pool.features[known]))
    prior = (
        np.append(np.full(sample.shape[1], max(sample.var(axis=0).sum(), 1e-6)), 4) / _DISTANCE**2
    )
    # For each candidate x, `reach` is x Σ, where Σ is the covariance of the coefficients.
    reach = np.linalg.solve(np.diag(prior) + told.T @ told, candidates.T).T
    on_targets = reach @ (targets.T @ targets)
    chosen: list[int] = []
    for _ in range(min(count, len(rows))):
        spread = 1 + np.einsum("ij,ij->i", reach, candidates)
        gains = np.einsum("ij,ij->i", reach, on_targets) / spread
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        shared = (reach @ candidates[best] / spread[best])[:, None]
        reach, on_targets = reach - shared * reach[best], on_targets - shared * on_targets[best]
    return rows[chosen]
