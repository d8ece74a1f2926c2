"""Two-class L2 logistic regression by Newton's method.

It has the optimum of scikit-learn's `LogisticRegression(C=1)`. It is written out because a refit
from the last answer's weights takes a few steps, far less than that class spends on its checks.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.special import expit

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats

_MAX_STEPS = 200
# Bounds on the Newton decrement, about twice the loss that is still to be gained.
_CONVERGED = 1e-13
_KEEP_CURVATURE = 1e-3
_TRUST_FULL_STEP = 2.0
_TRUSTED_STEPS = 6


def fit_logistic(design: Floats, targets: Floats, weights: Floats, start: Floats) -> Floats:
    """Minimise sum(weights * log loss) + |coefficients|² / 2.

    `design` has shape (n, d + 1), and its last column is the unpenalised intercept's 1.
    """
    theta = start
    width = len(theta)
    penalty = np.ones(width)
    penalty[-1] = 0.0
    decrement = np.inf
    for count in range(_MAX_STEPS):
        chances = expit(design.dot(theta))
        gradient = ((chances - targets) * weights).dot(design) + penalty * theta
        if decrement > _KEEP_CURVATURE or count >= _TRUSTED_STEPS:
            # The floor keeps the intercept's curvature positive where every chance is 0 or 1.
            curvature = (chances - chances * chances + 1e-12) * weights
            hessian = (design.T * curvature).dot(design)
            hessian.ravel()[: -1 : width + 1] += 1.0
            factor, failed = dpotrf(hessian.T, overwrite_a=True, clean=False)
            if failed:
                break
        step, _ = dpotrs(factor, gradient)
        decrement = gradient.dot(step)
        if decrement > (_TRUST_FULL_STEP if count < _TRUSTED_STEPS else 1e-6):
            step = _shortened(step, theta, design, targets, weights)
        theta = theta - step
        if decrement < _CONVERGED:
            return theta
    raise CuedropError(
        "The logistic regression did not converge. The answers are kept. "
        "Look for extreme values in the table, or pass another `model`."
    )


def _shortened(
    step: Floats, theta: Floats, design: Floats, targets: Floats, weights: Floats
) -> Floats:
    """Halve a step until it lowers the loss."""

    def loss(point: Floats) -> float:
        logits = design.dot(point)
        log_loss = weights.dot(np.logaddexp(0.0, logits) - targets * logits)
        return float(log_loss + point[:-1].dot(point[:-1]) / 2)

    before = loss(theta)
    while loss(theta - step) > before:
        step = step / 2
    return step
