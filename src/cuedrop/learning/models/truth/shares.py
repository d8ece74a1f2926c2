"""How common each class is: the user's base rate, weighed against what the labels suggest."""

import numpy as np
from scipy.special import expit, logit

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models import prior
from cuedrop.learning.models.predictors import Multinomial, Predictor
from cuedrop.learning.models.truth.base_rate import BaseRate

_RAREST = 1e-4
REFERENCE_ROWS = 5000


def settle(rate: BaseRate, shares: Floats, variance: Floats | float, *, overrule: bool) -> Floats:
    """Where the two could both be right, weigh them by their precision. Where they cannot, believe
    the rate, unless the `shares` may `overrule` it. `variance` is that of their log odds.
    """
    stated, is_figure = logit(rate.middle), rate.low == rate.high
    low = np.where(is_figure, stated - prior.ROUGH_RATE, logit(rate.low))
    high = np.where(is_figure, stated + prior.ROUGH_RATE, logit(rate.high))
    of_rate = ((high - low) / 2).clip(max=prior.WRONG_RATE) ** 2
    gap, of_gap = logit(shares.clip(_RAREST, 1 - _RAREST)) - stated, of_rate + variance
    if_wrong = of_gap + prior.WRONG_RATE**2
    by_class = (gap**2 / if_wrong - gap**2 / of_gap + np.log(if_wrong / of_gap)) / 2
    agree = expit(by_class.mean() * (len(shares) - 1))
    moved = stated + gap * agree * of_rate / of_gap
    settled = expit(moved + gap * (1 - agree) if overrule else moved.clip(low, high))
    return np.asarray(settled / settled.sum())


def with_shares_of_pool(
    predictor: Predictor, pool: Floats, rate: BaseRate | None, known: Floats, outcomes: Indices
) -> Predictor:
    """Set a classifier's mean probabilities, by the base rate and the outcomes of `known` rows.

    It cannot give a class that no label has named, so the others divide that one's share.
    """
    logits = predictor.logits(pool[:REFERENCE_ROWS]).T
    shares, count = chances_of(logits).mean(axis=1), len(outcomes)
    if count:
        # Its bias on the known rows, which need not be typical of the pool.
        shares += np.bincount(outcomes, minlength=len(shares)) / count
        shares = np.maximum(shares - predictor.probabilities(known).mean(axis=0), 0.5 / count)
        shares /= shares.sum()
    if rate is not None:
        variance = 1 / (count * shares * (1 - shares) + 0.01)
        shares = settle(rate, shares, variance, overrule=count > 0)
    return shifted_to(shares, predictor, logits)


def shifted_to(shares: Floats, predictor: Predictor, logits: Floats) -> Predictor:
    """With these mean probabilities, over the rows of its (classes, rows) `logits`."""
    named, offsets = logits[:, 0] > Multinomial.UNSEEN / 2, np.zeros(len(shares))
    offsets[named] = offsets_for(logits[named], shares[named])
    return predictor.shifted(offsets)


def chances_of(logits: Floats) -> Floats:
    """Both have the shape (classes, rows)."""
    odds = np.exp(logits - logits.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


def offsets_for(logits: Floats, shares: Floats) -> Floats:
    """What to add to (classes, rows) logits, so that the mean probabilities are as `shares`."""
    from scipy.optimize import minimize

    logits, shares = np.ascontiguousarray(logits, dtype=np.float64), shares / shares.sum()
    scales = np.sqrt(shares)  # These even out the curvature, so that a rare class is met as well.

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        shifted = logits + (scaled / scales)[:, None]
        peaks = shifted.max(axis=0)
        odds = np.exp(shifted - peaks)
        totals = odds.sum(axis=0)
        loss = np.mean(np.log(totals) + peaks) - scales @ scaled
        return float(loss), ((odds / totals).mean(axis=1) - shares) / scales

    start = (np.log(shares) - logits.mean(axis=1)) * scales
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-10)
    return np.asarray(found.x / scales)
