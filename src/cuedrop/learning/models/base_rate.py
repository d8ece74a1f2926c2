"""Moving the decision cut, so that predictions over the pool match how common each class is."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.predictors import Multinomial, Predictor

MIN_OUTCOMES = 20
# With this many known outcomes, half of the bias that they show is corrected.
_HALF_TRUST = 15
_ROUNDS = 30


def parse_base_rate(base_rate: Mapping[Any, float], classes: Classes) -> Floats:
    """A share for each class. One class may be left out: it gets the rest."""
    mend = f"Give shares that sum to 1, such as {{{classes.labels[-1]!r}: 0.3, ...}}."
    if not isinstance(base_rate, Mapping):
        raise CuedropError(f"base_rate must map classes to shares; got {base_rate!r}. {mend}")
    shares = np.full(len(classes), np.nan)
    label: Hashable
    for label, share in base_rate.items():
        if not isinstance(share, Real) or not 0 < float(share) < 1:
            raise CuedropError(f"The base rate of {label!r} is {share!r}, not in (0, 1). {mend}")
        shares[classes.code(label)] = share
    missing = np.isnan(shares)
    if missing.sum() > 1:
        raise CuedropError(f"The base rate leaves out {missing.sum()} classes. {mend}")
    total = np.nansum(shares)
    shares[missing] = 1 - total
    if shares.min() <= 0 or abs(shares.sum() - 1) > 0.011:
        raise CuedropError(f"The base rates sum to {total:g}. {mend}")
    return np.asarray(shares / shares.sum())


def shares_from_outcomes(
    predictor: Predictor, reference: Floats, features: Floats, outcomes: Indices
) -> Floats:
    """The pool's predicted shares, corrected by how far off they are on the known outcomes.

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
    return np.asarray(corrected / corrected.sum())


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
