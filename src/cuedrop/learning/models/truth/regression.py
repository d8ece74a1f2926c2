"""Multinomial logistic regression with a normal prior, on labels that may be soft."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cuedrop.learning.arrays import Floats


class Fit(NamedTuple):
    theta: Floats
    """(classes, features + 1)."""
    loss: float
    """The log loss and the prior's penalty."""


def normalised(logits: Floats) -> tuple[Floats, Floats]:
    """(classes, rows) logits as probabilities, and the log of each row's divisor."""
    peak = logits.max(axis=0)
    chances = np.exp(logits - peak)
    totals = chances.sum(axis=0)
    return chances / totals, np.log(totals) + peak


def minimise(loss_and_gradient: Callable[[Floats], tuple[float, Floats]], size: int) -> Floats:
    from scipy.optimize import minimize

    found = minimize(loss_and_gradient, np.zeros(size), jac=True, method="L-BFGS-B", tol=1e-7)
    return np.asarray(found.x)


def fit_around(
    centre: Floats, design: Floats, targets: Floats, spreads: Floats, stretch: float = 0.0
) -> Fit:
    """The likeliest theta = (1 + stretch · a) · centre + spreads · b, for standard normal a and b.

    `targets` (classes, rows) holds the weight of each class in each row, and `spreads` has an entry
    for each column of `design`.
    """
    scaled, prior_logits, weights = design * spreads, centre @ design.T, targets.sum(axis=0)

    def loss_and_gradient(draws: Floats) -> tuple[float, Floats]:
        logits = (1 + stretch * draws[0]) * prior_logits + draws[1:].reshape(
            centre.shape
        ) @ scaled.T
        chances, log_totals = normalised(logits)
        errors = chances * weights - targets
        loss = log_totals @ weights - np.vdot(logits, targets) + draws @ draws / 2
        return float(loss), draws + np.append(
            stretch * np.vdot(errors, prior_logits), errors @ scaled
        )

    draws = minimise(loss_and_gradient, 1 + centre.size)
    theta = (1 + stretch * draws[0]) * centre + draws[1:].reshape(centre.shape) * spreads
    return Fit(theta, loss_and_gradient(draws)[0])
