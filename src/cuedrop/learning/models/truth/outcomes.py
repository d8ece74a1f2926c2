"""Known outcomes correct the opinion, and decide how far it is trusted."""

import numpy as np
from scipy.special import softmax

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.truth.regression import fit_around, normalised

# How far the truth may lie from the opinion, as a standard deviation of the log odds over the pool.
_DISTANCES = np.array([0.5, 1, 2, 4, 8])
_STRETCH = 0.5
_MOST_WEIGHED = 1000
# Random rows seldom have less than this part of the variance of the scores of all rows.
_TYPICAL_SPREAD = 0.6


def corrected(opinion: Floats, design: Floats, labels: Indices, sample: Floats) -> Floats:
    """Bayesian logistic regression whose prior mean is the opinion, (classes, features + 1).

    The prior's width is chosen by its evidence. `sample` stands for the pool.
    """
    targets = np.eye(len(opinion))[:, labels]
    variance = max(float(sample.var(axis=0).sum()), 1e-6)
    unchecked = 1 - reach(opinion, design, sample)

    def centre(distance: float) -> Floats:
        # Rows near the boundary cannot show how steep the opinion should be. So it steepens with
        # the correction, which would otherwise drown it on all the other rows.
        return opinion * (1 + unchecked * distance / 2)

    def spreads(distance: float) -> Floats:
        # Log odds are the difference of two logits, and so have twice the variance of one.
        of_weights = np.full(design.shape[1] - 1, distance / np.sqrt(variance))
        return np.asarray(np.append(of_weights, max(1, distance / 2)) * 0.5**0.5)

    some = slice(None, None, -(-len(labels) // _MOST_WEIGHED))
    evidence = [
        _evidence(centre(d), design[some], targets[:, some], spreads(d)) for d in _DISTANCES
    ]
    distance = np.exp(softmax(evidence) @ np.log(_DISTANCES))
    return fit_around(centre(distance), design, targets, spreads(distance), _STRETCH).theta


def reach(theta: Floats, design: Floats, sample: Floats) -> float:
    """From 0 to 1: how well the rows of `design` can check a linear model of the sample.

    Rows that were chosen for being near its boundary all score alike, and can check nothing.
    """
    known, usual = ((rows @ theta.T).var(axis=0).sum() for rows in (design, sample))
    return min(1.0, float((known + 1e-12) / (_TYPICAL_SPREAD * usual + 1e-12))) ** 2


def _evidence(opinion: Floats, design: Floats, targets: Floats, spreads: Floats) -> float:
    """The log probability of the outcomes by Laplace's method, taking one class at a time."""
    fit = fit_around(opinion, design, targets, spreads, _STRETCH)
    chances, classes = normalised(fit.theta @ design.T)[0], len(opinion)
    free = (classes - 1) / classes  # adding the same to every logit changes nothing
    volume = 0.0
    for curvature in chances * (1 - chances) / free:
        rows = design * spreads * np.sqrt(curvature)[:, None]
        gram = rows.T @ rows if len(rows) > rows.shape[1] else rows @ rows.T
        volume += np.linalg.slogdet(gram + np.eye(len(gram)))[1]
    return float(-fit.loss - free * volume / 2)
