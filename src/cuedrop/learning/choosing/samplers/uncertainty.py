"""Ask where the model is least sure. Each measure maps (rows, classes) chances to (rows,)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.choosing.samplers.boundary import BoundarySearch
from cuedrop.learning.choosing.samplers.protocol import TIE, Situation
from cuedrop.learning.models.predictors import Binary, Multinomial
from cuedrop.learning.pool import Pool

_RUN = 4096  # rows whose logits fit the cache
_ROUNDING = 1e-3  # far above the error of a float32 score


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
        if isinstance(predictor, Multinomial) and self.measure in _FROM_LOGITS:
            rows = _contenders(predictor, _FROM_LOGITS[self.measure], situation, count)
            scores = self.measure(predictor.probabilities(features[rows]))
            return situation.best_of(rows, scores, count)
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


def _contenders(
    predictor: Multinomial, measure: Callable[[Floats], Floats], situation: Situation, count: int
) -> Indices:
    """Score the pool in float32, and keep the open rows that rounding could make the best."""
    kept = situation.pool.cached(_kept_scores)
    if (predictor, measure) not in kept:
        kept.clear()
        kept[predictor, measure] = _scores(predictor, measure, situation.pool.features.T)
    scores = np.where(situation.is_open, kept[predictor, measure], -np.inf)
    least = scores.max() if count == 1 else np.partition(scores, -count)[-count]
    return np.flatnonzero(scores >= least - _ROUNDING - TIE)


def _kept_scores(pool: Pool) -> dict[object, Floats]:
    """A model may serve for several turns."""
    return {}


def _scores(predictor: Multinomial, measure: Callable[[Floats], Floats], block: Floats) -> Floats:
    theta = predictor.theta
    theta = theta[theta[:, -1] > Multinomial.UNSEEN / 2].astype(np.float32)
    scores = np.empty(block.shape[1], dtype=np.float32)
    for start in range(0, len(scores), _RUN):
        logits = theta[:, :-1] @ block[:, start : start + _RUN]
        logits += theta[:, -1:]
        logits -= logits.max(axis=0)
        scores[start : start + _RUN] = measure(logits)
    return scores


def _entropy_of(logits: Floats) -> Floats:
    odds = np.exp(logits)
    totals = odds.sum(axis=0)
    return np.asarray(np.log(totals) - np.einsum("ij,ij->j", odds, logits) / totals)


def _margin_of(logits: Floats) -> Floats:
    odds = np.exp(logits)
    is_best = logits == 0
    second = np.maximum(np.where(is_best, 0, odds).max(axis=0), is_best.sum(axis=0) > 1)
    return np.asarray(1 - (1 - second) / odds.sum(axis=0))


# The same measures of logits with shape (classes, rows), of which each row's largest is 0.
_FROM_LOGITS: dict[object, Callable[[Floats], Floats]] = {
    entropy: _entropy_of,
    margin: _margin_of,
    least_confidence: lambda logits: 1 - 1 / np.exp(logits).sum(axis=0),
}
