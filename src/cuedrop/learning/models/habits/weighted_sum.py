"""The weighted-sum explanation: logistic regression on the rows as they were seen."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.fitting import LogisticFitter
from cuedrop.learning.models.predictors import coefficients

# The fit is shrunk, so a steady person is predicted best by a steeper copy of it.
_STEEPNESS = np.array([0.5, 1, 2, 4, 8])
_SLIP = 0.02


@dataclass(frozen=True)
class WeightedSum:
    theta: Floats
    """(classes, design's columns). It is 0 for a class that the person never named."""
    log_score: float
    """The log probability of the answers, each predicted from the others."""
    chances: Floats
    """That of each answer, at the steepness that fits best."""


def fit_weighted_sum(design: Floats, said: Indices, class_count: int) -> WeightedSum:
    """One Newton step back from the fit stands for leaving an answer out."""
    count, theta = len(said), np.zeros((class_count, design.shape[1]))
    named, labels = np.unique(said, return_inverse=True)
    classes = len(named)
    if classes < 2:
        return WeightedSum(theta, -count * np.log(class_count), np.ones(count))
    fitter = LogisticFitter(classes, tolerance=1e-3)
    theta[named] = coefficients(fitter.fit(design, labels, np.ones(count), None))
    logits = design @ theta[named].T
    chances = softmax(logits, axis=1)
    curvatures = chances * (1 - chances)
    # Two classes share one set of weights, which moves each logit half of the way.
    sets = 1 if classes == 2 else classes
    reach = np.column_stack([_reach(design, curvatures[:, k]) for k in range(sets)])
    logits += (
        (chances - np.eye(classes)[labels]) * reach / (1 - curvatures * reach) * sets / classes
    )
    steeper = np.exp(_STEEPNESS[:, None, None] * (logits - logits.max(axis=1, keepdims=True)).T)
    left_out = steeper[:, labels, np.arange(count)] / steeper.sum(axis=1)
    left_out = _SLIP / classes + (1 - _SLIP) * left_out
    scores = np.log(left_out).sum(axis=1)
    # Each class that was named had to be named a first time, out of all that there are.
    naming = np.log(classes / class_count) * classes
    log_score = float(np.logaddexp.reduce(scores) - np.log(len(scores)) + naming)
    return WeightedSum(theta, log_score, left_out[scores.argmax()])


def _reach(design: Floats, curvature: Floats) -> Floats:
    """x′H⁻¹x for each row x, solved among the features or the rows, whichever are fewer."""
    if design.shape[1] > len(design):
        gram = design @ design.T
        return np.linalg.solve(np.eye(len(gram)) + gram * curvature, gram).diagonal()
    hessian = (design.T * curvature) @ design + np.eye(design.shape[1])
    return np.asarray((design @ np.linalg.inv(hessian) * design).sum(axis=1))
