"""The weighted sum: Bayesian logistic regression, by Laplace's approximation.

Written here because the verdict needs the evidence, which scikit-learn does not give.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, helmert

from cuedrop.cues import Codes, Floats

# The prior spread of the sum, in log odds: from someone erratic to someone who never errs.
SPREADS = (1.5, 4.0, 12.0)
INTERCEPT_SPREAD = 3.0
# A Newton step is cubic in the weights, so very wide tables keep their leading components only.
MOST_WEIGHTS = 400


@dataclass(frozen=True)
class WeightedSum:
    weights: Floats
    """(features + 1, classes); the last row is the intercept."""
    evidence: float
    spread: float

    def log_probabilities(self, features: Floats) -> Floats:
        return _log_softmax(features @ self.weights[:-1] + self.weights[-1])

    def says(self, features: Floats) -> Codes:
        answers: Codes = self.log_probabilities(features).argmax(axis=1)
        return answers


def fit_weighted_sum(
    features: Floats, labels: Codes, classes: int, spreads: Sequence[float] = SPREADS
) -> WeightedSum:
    """Fit centred features at each spread; the best fit, with the evidence averaged over all."""
    axes = _leading_axes(features, min(len(features), MOST_WEIGHTS // (classes - 1)))
    axes /= np.sqrt(np.square(features).sum() / len(features)) or 1
    contrasts = helmert(classes) / np.sqrt(2)  # any two classes' log odds then have unit variance
    reduced, fits = features @ axes, []
    start = np.zeros((axes.shape[1] + 1, classes - 1))
    for spread in spreads:
        scales = np.append(np.full(axes.shape[1], spread), INTERCEPT_SPREAD + spread / 2)
        start, evidence = _newton(reduced, labels, contrasts, scales, start)
        fits.append((evidence, spread, np.vstack([axes @ start[:-1], start[-1]]) @ contrasts))
    _, spread, weights = max(fits, key=lambda fit: fit[0])
    mean = np.logaddexp.reduce([fit[0] for fit in fits]) - np.log(len(fits))
    return WeightedSum(weights, float(mean), spread)


def _leading_axes(features: Floats, most: int) -> Floats:
    if features.shape[1] <= most:
        return np.eye(features.shape[1])
    axes: Floats = np.linalg.svd(features, full_matrices=False)[2][:most].T
    return axes


def _log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return logs


def _newton(
    features: Floats, labels: Codes, contrasts: Floats, scales: Floats, weights: Floats
) -> tuple[Floats, float]:
    """The most probable weights, (features + 1, classes - 1), and the evidence."""
    design = np.column_stack([features, np.ones(len(features))])
    marks = np.eye(contrasts.shape[1])[labels]
    precision = scales[:, None] ** -2.0

    def evaluate(weights: Floats) -> tuple[float, Floats]:
        logs = _log_softmax(design @ weights @ contrasts)
        return float((logs * marks).sum() - (precision * weights**2).sum() / 2), np.exp(logs)

    height, chances = evaluate(weights)
    while True:
        slope = design.T @ (marks - chances) @ contrasts.T - precision * weights
        curvature = _curvature(design, chances, contrasts)
        curvature[np.diag_indices_from(curvature)] += np.tile(precision.ravel(), len(contrasts))
        factor = cho_factor(curvature, check_finite=False)
        step = cho_solve(factor, slope.T.ravel(), check_finite=False).reshape(len(contrasts), -1).T
        if (step * slope).sum() < 1e-3:
            volume = -np.log(factor[0].diagonal()).sum() - len(contrasts) * np.log(scales).sum()
            return weights, height + float(volume)
        while (trial := evaluate(weights + step))[0] < height:
            step /= 2
        weights, (height, chances) = weights + step, trial


def _curvature(design: Floats, chances: Floats, contrasts: Floats) -> Floats:
    """The upper triangle of the negative log likelihood's Hessian, a block a pair of contrasts."""
    size, means = design.shape[1], chances @ contrasts.T
    blocks = np.zeros((len(contrasts), size, len(contrasts), size))
    for a in range(len(contrasts)):
        for b in range(a, len(contrasts)):
            covariance = chances @ (contrasts[a] * contrasts[b]) - means[:, a] * means[:, b]
            blocks[a, :, b] = (design.T * covariance) @ design
    return blocks.reshape(len(contrasts) * size, -1)
