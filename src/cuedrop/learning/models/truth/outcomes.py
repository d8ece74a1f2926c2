"""Known outcomes correct the opinion, and decide how far it is trusted."""

import numpy as np
from scipy.special import softmax

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.truth.regression import fit_around, normalised

# How far the truth may lie from the opinion, as a standard deviation of the log odds over the pool.
_DISTANCES = np.array([0.5, 1, 2, 4, 8])
_STRETCH = 0.5
_MOST_WEIGHED = 1000


def corrected(opinion: Floats, design: Floats, labels: Indices, variance: float) -> Floats:
    """Bayesian logistic regression whose prior mean is the opinion, (classes, features + 1).

    The prior's width is chosen by its evidence. `variance` is that of all the features together.
    """
    targets = np.eye(len(opinion))[:, labels]

    def spreads(distance: float) -> Floats:
        # Log odds are the difference of two logits, and so have twice the variance of one.
        of_weights = np.full(design.shape[1] - 1, distance / np.sqrt(variance))
        return np.append(of_weights, max(1, distance / 2)) * 0.5**0.5

    some = slice(None, None, -(-len(labels) // _MOST_WEIGHED))
    evidence = [_evidence(opinion, design[some], targets[:, some], spreads(d)) for d in _DISTANCES]
    distance = np.exp(softmax(evidence) @ np.log(_DISTANCES))
    return fit_around(opinion, design, targets, spreads(distance), _STRETCH).theta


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
