"""How common each class is: the user's base rate, weighed against what the labels suggest."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.base_rate import BaseRate
from cuedrop.learning.models.predictors import Multinomial, Predictor
from cuedrop.learning.models.truth.regression import minimise, normalised

REFERENCE_ROWS = 5000
# In log odds: how far off a rough figure may be, and how far off one that is simply wrong.
_ROUGH, _WRONG = 0.3, 2.0
_RAREST = 1e-4


@dataclass(frozen=True)
class Suggestion:
    """The shares that the labels suggest, and how far to believe them."""

    shares: Floats
    opinion_error: float
    """The standard error, in log odds, that the opinions alone would have."""
    outcomes: int
    """How many outcomes stand behind it. Only they can overrule a base rate."""


def settle(rate: BaseRate, suggestion: Suggestion) -> Floats:
    """Where the two could both be right, weigh them by their precision. Where they cannot,
    outcomes are believed before the rate, and the rate before opinions.
    """
    stated, shares = logit(rate.middle), suggestion.shares.clip(_RAREST, 1 - _RAREST)
    is_figure = rate.low == rate.high
    low = np.where(is_figure, stated - _ROUGH, logit(rate.low))
    high = np.where(is_figure, stated + _ROUGH, logit(rate.high))
    of_rate = ((high - low) / 2).clip(max=_WRONG) ** 2
    of_labels = 1 / (suggestion.opinion_error**-2 + suggestion.outcomes * shares * (1 - shares))
    gap, variance = logit(shares) - stated, of_rate + of_labels
    wrong = variance + _WRONG**2
    by_class = (gap**2 / wrong - gap**2 / variance + np.log(wrong / variance)) / 2
    agree = expit(by_class.mean() * (len(shares) - 1))
    moved = stated + gap * agree * of_rate / variance
    settled = expit(moved + gap * (1 - agree) if suggestion.outcomes else moved.clip(low, high))
    return np.asarray(settled / settled.sum())


def with_mean(predictor: Predictor, reference: Floats, shares: Floats) -> Predictor:
    """Shift the logits until the mean probabilities over the reference rows are these shares.

    A class that no label has named stays impossible, and the others divide its share.
    """
    logits = predictor.logits(reference).T
    named = logits[:, 0] > Multinomial.UNSEEN / 2
    offsets = np.zeros(len(shares))
    offsets[named] = offsets_for(logits[named], shares[named] / shares[named].sum())
    return predictor.shifted(offsets)


def offsets_for(logits: Floats, shares: Floats) -> Floats:
    """What to add to (classes, rows) logits, so that the mean probabilities are `shares`."""
    logits, count = np.ascontiguousarray(logits, dtype=np.float64), logits.shape[1]

    def loss_and_gradient(offsets: Floats) -> tuple[float, Floats]:
        chances, log_totals = normalised(logits + offsets[:, None])
        return log_totals.sum() - count * shares @ offsets, chances.sum(axis=1) - count * shares

    return minimise(loss_and_gradient, len(shares))
