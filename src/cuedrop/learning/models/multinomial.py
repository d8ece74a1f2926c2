"""L2 logistic regression for three or more classes, by Newton's method from a warm start.

It has the optimum of scikit-learn's `LogisticRegression(C=1)`. Factoring the curvature costs far
more than a step, and one more answer hardly changes it. So a fit keeps the last one's factor, as
the first guess of L-BFGS, and renews it only when the steps stop paying.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices

_MAX_STEPS = 300
# A bound on the Newton decrement, about twice the loss that is still to be gained.
_CONVERGED = 1e-13
_STEPS_A_FACTOR = 9


def fit_multinomial(
    design: Floats, labels: Indices, weights: Floats, start: Floats, factor: Floats | None
) -> tuple[Floats, Floats]:
    """Minimise sum(weights * log loss) + |coefficients|² / 2. Give the weights and the factor.

    `design` has shape (n, d + 1) and ends in the intercept's 1. `start` has shape (classes, d + 1).
    """
    columns, picked = np.ascontiguousarray(design.T), (labels, np.arange(len(labels)))

    def assess(theta: Floats) -> tuple[float, Floats, Floats]:
        logits = theta @ columns
        logits -= logits.max(axis=0)
        chances = np.exp(logits)
        totals = chances.sum(axis=0)
        chances /= totals
        loss = weights @ (np.log(totals) - logits[picked]) + np.square(theta[:, :-1]).sum() / 2
        errors = chances * weights
        errors[picked] -= weights
        gradient = errors @ design
        gradient[:, :-1] += theta[:, :-1]
        return float(loss), gradient.ravel(), chances

    theta = start
    loss, gradient, chances = assess(theta)
    pairs: list[tuple[Floats, Floats]] = []
    for _ in range(_MAX_STEPS):
        if factor is None or len(pairs) == _STEPS_A_FACTOR:
            factor, pairs = _factored_curvature(design, chances, weights), []
        step = _direction(gradient, factor, pairs)
        if (decrement := gradient @ step) < _CONVERGED:
            return theta - step.reshape(theta.shape), factor
        trial = assess(theta - step.reshape(theta.shape))
        while trial[0] > loss and decrement > 1e-6:  # below that, rounding hides the gain
            step /= 2
            trial = assess(theta - step.reshape(theta.shape))
        pairs.append((step, gradient - trial[1]))
        theta, (loss, gradient, chances) = theta - step.reshape(theta.shape), trial
    raise CuedropError(
        "The logistic regression did not converge. The answers are kept. "
        "Look for extreme values in the table, or pass another `model`."
    )


def _direction(gradient: Floats, factor: Floats, pairs: list[tuple[Floats, Floats]]) -> Floats:
    """L-BFGS's two loops. A pair is a step, and the change of gradient that it brought."""
    rest, shares = gradient.copy(), []
    for step, change in reversed(pairs):
        shares.append((step @ rest) / (step @ change))
        rest -= shares[-1] * change
    direction: Floats = dpotrs(factor, rest)[0]
    for (step, change), share in zip(pairs, reversed(shares), strict=True):
        direction += (share - (change @ direction) / (step @ change)) * step
    return direction


def _factored_curvature(design: Floats, chances: Floats, weights: Floats) -> Floats:
    classes, width = len(chances), design.shape[1]
    weighted = design * np.sqrt(weights)[:, None]
    spread = (chances.T[:, :, None] * weighted[:, None, :]).reshape(len(design), -1)
    hessian = -(spread.T @ spread)
    own = (spread.T @ weighted).reshape(classes, width, width)
    blocks = hessian.reshape(classes, width, classes, width)
    blocks[range(classes), :, range(classes), :] += own + np.diag([*[1.0] * (width - 1), 1e-8])
    # Raising every intercept alike changes nothing, so that direction has no curvature of its own.
    blocks[:, -1, :, -1] += 1.0
    return np.asarray(dpotrf(hessian, clean=False)[0])
