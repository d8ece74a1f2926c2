"""Logistic regression with a normal prior, by Newton's method from a warm start.

It is written out because a refit after one more answer takes a few steps, far less than
scikit-learn spends on its checks. Where the curvature is dear, its last factor serves as the first
guess of L-BFGS, and where it is too large to factor, its diagonal does.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri, dpotrs
from scipy.special import expit

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices, Matrix, dense

_MAX_STEPS = 3000
# In weights: so few are factored at every long step, and more than so many never.
_CHEAP, TOO_MANY = 64, 700
_PAIRS = 9
# Bounds on the Newton decrement, about twice the loss that is still to be gained.
CONVERGED, _ROUNDING, _SHORT_STEP, _SAFE_STEP = 1e-13, 1e-6, 1e-3, 2.0
_SAFE_STEPS = 6


class Prior(NamedTuple):
    """The flattened weights are `mean + root @ draws`, for standard normal draws."""

    mean: Floats
    root: Matrix


class Fit(NamedTuple):
    draws: Floats
    """The likeliest. Without a prior, they are the weights themselves."""
    factor: Floats
    """The Cholesky factor of a recent curvature, or else its diagonal."""

    def variances(self) -> Floats:
        return 1 / self.factor if self.factor.ndim == 1 else dpotri(self.factor)[0].diagonal()

    def variance_along(self, direction: Floats) -> float:
        return float(direction @ _solved(self.factor, direction))


def solve(
    design: Matrix,
    labels: Indices,
    weights: Floats,
    start: Floats,
    *,
    prior: Prior | None = None,
    factor: Floats | None = None,
    tolerance: float = CONVERGED,
) -> Fit:
    """Fit one row of weights for two classes, or else one for each class.

    `design` ends in the intercept's 1. Without a `prior`, the fit is that of scikit-learn's
    `LogisticRegression(C=1)`. `factor` is an earlier fit's.
    """
    size = len(start if prior is None else prior.mean)
    kind = _TwoClasses if size == design.shape[1] else _ManyClasses
    loss = kind(design if size > TOO_MANY else dense(design), labels, weights)
    goal = _Ridge(loss, size) if prior is None else _Around(loss, prior)
    is_cheap, draws, decrement = size <= _CHEAP, start, np.inf
    pairs: list[tuple[Floats, Floats]] = []
    gradient, value = goal.gradient(draws), None
    for count in range(_MAX_STEPS):
        is_stale = decrement > _SHORT_STEP or count >= _SAFE_STEPS
        if factor is None or (is_stale if is_cheap else count % _PAIRS == _PAIRS - 1):
            is_whole = size <= TOO_MANY
            factor = dpotrf(goal.curvature().T, clean=False)[0] if is_whole else goal.diagonal()
            pairs = [] if is_whole else pairs
        step = _direction(gradient, factor, pairs) if pairs else _solved(factor, gradient)
        last, decrement = decrement, gradient.dot(step)
        # After a Newton step, the next decrement is smaller again by about as much as this one.
        if decrement < tolerance or (is_cheap and count and decrement**2 < tolerance * last / 1e4):
            return Fit(draws - step, factor)
        if decrement > (_SAFE_STEP if is_cheap and count < _SAFE_STEPS else _ROUNDING):
            before = goal.value(draws) if value is None else value
            while (value := goal.value(draws - step)) > before:
                step = step / 2
        else:
            value = None
        draws, earlier = draws - step, gradient
        gradient = goal.gradient(draws)
        if not is_cheap:
            pairs = [*pairs[-_PAIRS:], (step, earlier - gradient)]
    raise CuedropError(
        "The logistic regression did not converge. The answers are kept. "
        "Look for extreme values in the table, or pass another `model`."
    )


def _solved(factor: Floats, vector: Floats) -> Floats:
    return vector / factor if factor.ndim == 1 else dpotrs(factor, vector)[0]


def _direction(gradient: Floats, factor: Floats, pairs: list[tuple[Floats, Floats]]) -> Floats:
    """L-BFGS's two loops. A pair is a step, and the change of gradient that it brought."""
    shares = []
    for step, change in reversed(pairs):
        shares.append(step.dot(gradient) / step.dot(change))
        gradient = gradient - shares[-1] * change
    direction = _solved(factor, gradient)
    if factor.ndim == 1:  # A diagonal is a poor guess of the length of a step.
        step, change = pairs[-1]
        direction *= step.dot(change) / change.dot(change / factor)
    for (step, change), share in zip(pairs, reversed(shares), strict=True):
        direction += (share - change.dot(direction) / step.dot(change)) * step
    return direction


class _TwoClasses:
    """The log loss. Its curvature is that at the last gradient."""

    _LABELS: type = np.float64

    def __init__(self, design: Any, labels: Indices, weights: Floats) -> None:
        self.design, self._across = design, design.T
        self._labels: Any = labels.astype(self._LABELS)
        self._weights = weights

    def value(self, theta: Floats) -> float:
        logits = self.design.dot(theta)
        return float(self._weights.dot(np.logaddexp(0.0, logits) - self._labels * logits))

    def gradient(self, theta: Floats) -> Floats:
        self._chances = expit(self.design.dot(theta))
        gradient: Floats = self._across.dot((self._chances - self._labels) * self._weights)
        return gradient

    def curvature(self) -> Floats:
        hessian: Floats = (self._across * self._spreads()).dot(self.design)
        return hessian

    def diagonal(self) -> Floats:
        return np.asarray(self._spreads() @ self.design**2).ravel()

    def _spreads(self) -> Floats:
        # The floor keeps the curvature positive where every chance is 0 or 1.
        spreads: Floats = (self._chances - self._chances * self._chances + 1e-12) * self._weights
        return spreads


class _ManyClasses(_TwoClasses):
    _LABELS = np.intp

    def value(self, theta: Floats) -> float:
        logits = self._logits(theta)
        own = logits[self._labels, np.arange(len(self._labels))]
        return float(self._weights.dot(np.log(np.exp(logits).sum(axis=0)) - own))

    def gradient(self, theta: Floats) -> Floats:
        self._chances = np.exp(self._logits(theta))
        self._chances /= self._chances.sum(axis=0)
        errors = self._chances * self._weights
        errors[self._labels, np.arange(len(self._labels))] -= self._weights
        return np.asarray(errors @ self.design).ravel()

    def curvature(self) -> Floats:
        classes, width = len(self._chances), self.design.shape[1]
        weighted = self.design * np.sqrt(self._weights)[:, None]
        spread = (self._chances.T[:, :, None] * weighted[:, None, :]).reshape(-1, classes * width)
        hessian: Floats = -(spread.T @ spread)
        own = (spread.T @ weighted).reshape(classes, width, width)
        hessian.reshape(classes, width, classes, width)[range(classes), :, range(classes)] += own
        return hessian

    def _logits(self, theta: Floats) -> Floats:
        logits: Floats = theta.reshape(-1, self.design.shape[1]) @ self._across
        logits -= logits.max(axis=0)
        return logits


class _Ridge:
    """The loss, and half the square of every weight but the intercepts."""

    def __init__(self, loss: _TwoClasses, size: int) -> None:
        self._loss, width = loss, loss.design.shape[1]
        self._intercepts = slice(width - 1, None, width)
        self._penalties = _penalties(size, width)

    def value(self, theta: Floats) -> float:
        return self._loss.value(theta) + float(theta.dot(self._penalties * theta)) / 2

    def gradient(self, theta: Floats) -> Floats:
        gradient = self._loss.gradient(theta)
        gradient += self._penalties * theta
        return gradient

    def curvature(self) -> Floats:
        hessian = self._loss.curvature()
        hessian.ravel()[:: len(hessian) + 1] += self._penalties
        if isinstance(self._loss, _ManyClasses):
            # Raising every intercept alike changes nothing, so it has no curvature of its own.
            intercepts = hessian[self._intercepts, self._intercepts]
            intercepts += 1 + 1e-8 * np.eye(len(intercepts))
        return hessian

    def diagonal(self) -> Floats:
        return self._loss.diagonal() + 1


@cache
def _penalties(size: int, width: int) -> Floats:
    return np.where(np.arange(size) % width < width - 1, 1.0, 0.0)


class _Around:
    """The loss, and half the square of every draw."""

    def __init__(self, loss: _TwoClasses, prior: Prior) -> None:
        self._loss, (self._mean, self._root) = loss, prior
        self._across = self._root.T

    def value(self, draws: Floats) -> float:
        return self._loss.value(self._mean + self._root @ draws) + float(draws.dot(draws)) / 2

    def gradient(self, draws: Floats) -> Floats:
        gradient = self._loss.gradient(self._mean + self._root @ draws)
        return np.asarray(self._across @ gradient + draws)

    def curvature(self) -> Floats:
        hessian = self._across @ (self._across @ self._loss.curvature()).T
        return np.asarray(hessian + np.eye(len(hessian)))

    def diagonal(self) -> Floats:
        return np.asarray(self._across**2 @ self._loss.diagonal() + 1)
