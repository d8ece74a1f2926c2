"""Moving the decision cut, so that predictions over the pool match how common each class is."""

import warnings

import numpy as np
from scipy.special import expit, logit

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.predictors import Multinomial, Predictor

MIN_OUTCOMES = 20
# With this many known outcomes, half of the bias that they show is corrected.
_HALF_TRUST = 15
_ROUNDS = 30
_CHECKED_ROWS = 2000
_NEAR_ENOUGH = 0.15
# Both in log odds: a share this near a half is even, and a drift this small is let be.
_EVEN = 0.2
_SLACK = 0.25


def undo_drift(predictor: Predictor, reference: Floats, unmasked_share: float) -> Predictor:
    """Weaker cues say yes and no about equally often, so hiding draws two classes' shares toward
    a half. Of three cuts, take the one farthest from that: the fitted one, the pool's mean score,
    and the one that gives the share that the annotators give when they see everything.
    """
    logits = predictor.logits(reference)
    scores = logits[:, 1] - logits[:, 0]
    shares = np.array([np.mean(scores > 0), np.mean(scores > scores.mean()), unmasked_share])
    fitted, at_mean, own = logit(shares.clip(0.01, 0.99)).tolist()
    wanted = max(fitted, at_mean, key=abs)
    if abs(own) >= _EVEN:
        wanted = max(wanted, own - _SLACK) if own > 0 else min(wanted, own + _SLACK)
    if wanted == fitted:
        return predictor
    return predictor.shifted(np.array([0.0, -_cut(scores, expit(wanted) * len(scores))]))


def follow_base_rate(predictor: Predictor, reference: Floats, shares: Floats) -> Predictor:
    predictor = match_shares(predictor, reference, shares)
    logits = predictor.logits(reference[:_CHECKED_ROWS])
    won = np.bincount(logits.argmax(axis=1), minlength=len(shares)) / len(logits)
    if logits[0].min() > Multinomial.UNSEEN / 2 and np.abs(won - shares).max() > _NEAR_ENOUGH:
        message = (
            "The model gives too few distinct scores for its predictions to match the base rate."
        )
        warnings.warn(message, stacklevel=1)
    return predictor


def follow_outcomes(
    predictor: Predictor, reference: Floats, features: Floats, outcomes: Indices
) -> Predictor:
    """Correct the pool's predicted shares by how far off they are on the known outcomes.

    Taking the difference, not the outcomes' own shares, allows for known rows that differ from
    the pool in their attributes, such as past loans that were all granted.
    """
    in_pool, on_known = (predictor.logits(rows) for rows in (reference, features))
    class_count = in_pool.shape[1]

    def shares(codes: Indices) -> Floats:
        return np.bincount(codes, minlength=class_count) / len(codes)

    bias = shares(outcomes) - shares(on_known.argmax(axis=1))
    trust = len(outcomes) / (len(outcomes) + _HALF_TRUST)
    corrected = np.maximum(shares(in_pool.argmax(axis=1)) + trust * bias, 1e-3)
    return match_shares(predictor, reference, corrected / corrected.sum())


def match_shares(predictor: Predictor, reference: Floats, shares: Floats) -> Predictor:
    """Offset each class's logit until it wins its share of the reference rows."""
    logits = predictor.logits(reference)
    offsets = np.zeros(len(shares))
    seen = np.flatnonzero(logits[0] > Multinomial.UNSEEN / 2)
    wanted = shares / shares[seen].sum() * len(logits)
    if len(seen) == 2:
        offsets[seen[1]] = -_cut(logits[:, seen[1]] - logits[:, seen[0]], wanted[seen[1]])
        return predictor.shifted(offsets)
    for _ in range(_ROUNDS):
        for code in seen:
            rivals = seen[seen != code]
            lead = logits[:, code] - (logits[:, rivals] + offsets[rivals]).max(axis=1)
            offsets[code] = -_cut(lead, wanted[code])
        won = np.bincount((logits + offsets).argmax(axis=1), minlength=len(shares))
        if np.abs(won - wanted)[seen].max() <= 1 + len(logits) / 500:
            break
    return predictor.shifted(offsets)


def _cut(scores: Floats, wanted: float) -> float:
    """The midpoint between two distinct scores that leaves closest to `wanted` rows above it."""
    ordered = np.sort(scores)
    below = np.flatnonzero(np.diff(ordered) > 1e-6) + 1
    if not len(below):
        return 0.0
    split = below[np.abs(len(scores) - below - wanted).argmin()]
    return float(ordered[split - 1] + ordered[split]) / 2
