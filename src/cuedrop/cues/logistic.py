"""Two-class L2 logistic regression by Newton's method: the weighted sum of cues.

It has the optimum of scikit-learn's `LogisticRegression(C=1)`. It is written out because a refit
from the last answer's weights takes a few steps, far less than that class spends on its checks.
"""

import numpy as np
from scipy.linalg.lapack import dposv, dpotrs
from scipy.special import expit

from cuedrop.cues.cases import Floats
from cuedrop.errors import CuedropError

_MAX_STEPS = 200
# Bounds on the Newton decrement, about twice the loss that is still to be gained.
_CONVERGED = 1e-13
_NEGLIGIBLE = 1e-17
_KEEP_CURVATURE = 1e-3
_TRUST_FULL_STEP = 2.0
_TRUSTED_STEPS = 6


def fit_logistic(
    design: Floats, targets: Floats, weights: Floats, start: Floats, tolerance: float = _CONVERGED
) -> Floats:
    """Minimise sum(weights * log loss) + |coefficients|² / 2.

    `design` has shape (n, d + 1), and its last column is the unpenalised intercept's 1.
    """
    theta, decrement, factor = start, np.inf, None
    for count in range(_MAX_STEPS):
        chances = expit(design.dot(theta))
        gradient = ((chances - targets) * weights).dot(design)
        gradient[:-1] += theta[:-1]
        if factor is None or decrement > _KEEP_CURVATURE or count >= _TRUSTED_STEPS:
            factor, step, failed = dposv(curvature(design, chances, weights).T, gradient)
            if failed:
                break
        else:
            step, _ = dpotrs(factor, gradient)
        last, decrement = decrement, gradient.dot(step)
        if decrement > (_TRUST_FULL_STEP if count < _TRUSTED_STEPS else 1e-6):
            before = loss(design, targets, weights, theta)
            while loss(design, targets, weights, theta - step) > before:
                step = step / 2
        theta = theta - step
        # The next decrement would be smaller again by about as much as this one was.
        if decrement < tolerance or (count and decrement**2 < _NEGLIGIBLE * last):
            return np.asarray(theta)
    raise CuedropError(
        "The logistic regression did not converge. The answers are kept. "
        "Look for extreme values in the table, or pass another `model`."
    )


def loss(design: Floats, targets: Floats, weights: Floats, theta: Floats) -> float:
    logits = design.dot(theta)
    log_loss = weights.dot(np.logaddexp(0.0, logits) - targets * logits)
    return float(log_loss + theta[:-1].dot(theta[:-1]) / 2)


def curvature(design: Floats, chances: Floats, weights: Floats) -> Floats:
    """The loss's Hessian. The floor keeps it positive definite where every chance is 0 or 1."""
    hessian: Floats = (design.T * ((chances - chances * chances + 1e-12) * weights)).dot(design)
    hessian.ravel()[: -1 : len(hessian) + 1] += 1.0
    return hessian
