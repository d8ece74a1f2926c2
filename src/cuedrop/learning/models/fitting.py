"""Fitting the default model, or the user's, to labelled features."""

import math
from typing import Any, Protocol

import numpy as np
from scipy.linalg import qr

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Binary, FittedEstimator, Multinomial, Predictor
from cuedrop.learning.models.solver import CONVERGED, solve

_MOST_PLAIN_WIDTH = 120
_STEP_SHARE = 32


class Fitter(Protocol):
    def fit(
        self, design: Floats, labels: Indices, weights: Floats, near: Predictor | None
    ) -> Predictor:
        """Fit to two or more classes. `design` ends in a column of ones; `near` is a warm start."""

    def estimator(self) -> Any:
        """The same model as an unfitted scikit-learn classifier."""


class LogisticFitter:
    def __init__(self, class_count: int, tolerance: float = CONVERGED) -> None:
        self._class_count, self._tolerance = class_count, tolerance
        self._factor: Floats | None = None

    def estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(max_iter=1000)

    def fit(
        self, design: Floats, labels: Indices, weights: Floats, near: Predictor | None
    ) -> Predictor:
        width = design.shape[1]
        if self._class_count == 2:
            start = near.theta if isinstance(near, Binary) else np.zeros(width)
            return Binary(self._solved(design, labels, weights, start))
        seen = np.unique(labels)
        theta, codes = np.zeros((self._class_count, width)), seen.searchsorted(labels)
        theta[:, -1] = Multinomial.UNSEEN
        if len(seen) == 2:
            theta[seen] = np.outer(
                [-0.5, 0.5], self._solved(design, codes, weights, np.zeros(width))
            )
        else:
            start = near.theta[seen] if isinstance(near, Multinomial) else theta[seen]
            start[start[:, -1] < Multinomial.UNSEEN / 2, -1] = 0.0
            theta[seen] = self._solved(design, codes, weights, start.ravel()).reshape(start.shape)
        return Multinomial(theta)

    def _solved(self, design: Floats, labels: Indices, weights: Floats, start: Floats) -> Floats:
        if design.shape[1] > max(_MOST_PLAIN_WIDTH, 1.5 * len(design)):
            # The weights lie in the span of the rows, which here are fewer than the features.
            span, triangle = qr(design[:, :-1].T, mode="economic", check_finite=False)
            narrow, rows = np.c_[triangle.T, design[:, -1]], start.reshape(-1, design.shape[1])
            start = np.c_[rows[:, :-1] @ span, rows[:, -1]].ravel()
            fit = solve(narrow, labels, weights, start, tolerance=self._tolerance)
            rows = fit.draws.reshape(len(rows), -1)
            return np.ravel(np.c_[rows[:, :-1] @ span.T, rows[:, -1]])
        kept = self._factor
        factor = kept if kept is not None and len(kept) == len(start) and start[0] else None
        fit = solve(design, labels, weights, start, factor=factor, tolerance=self._tolerance)
        self._factor = fit.factor
        return fit.draws


class LatestFit:
    """A learner's last fit to all its labels alike, from which the next one starts."""

    def __init__(self) -> None:
        self._predictor: Predictor | None = None
        self._basis: tuple[int, int] | None = None

    def of(self, fitter: Fitter, seen: Observations, *, in_steps: bool) -> Predictor:
        """`in_steps` leaves out the last few opinions, under one in 32, which change little."""
        count, known = len(seen), seen.outcome_count
        if in_steps:
            step = 2 ** int(math.log2(max(1, (count - known) / _STEP_SHARE)))
            stepped = count - (count - known) % step
            count = stepped if np.ptp(seen.labels[:stepped]) else count
        if self._predictor is None or self._basis != (seen.rewrites, count):
            examples = seen.design[:count], seen.labels[:count], np.ones(count)
            self._predictor = fitter.fit(*examples, self._predictor)
            self._basis = seen.rewrites, count
        return self._predictor


class EstimatorFitter:
    """Fits a clone of a scikit-learn classifier, seeded where the user left it unseeded."""

    def __init__(self, estimator: Any, classes: Classes, random_state: int) -> None:
        from sklearn.base import clone
        from sklearn.utils.validation import has_fit_parameter

        needed = ("fit", "predict_proba", "get_params")
        if isinstance(estimator, type) or not all(hasattr(estimator, name) for name in needed):
            raise CuedropError(
                "model must be a scikit-learn classifier with predict_proba, such as "
                f"RandomForestClassifier(); got {estimator!r}."
            )
        changes: dict[str, Any] = {}
        for name, value in estimator.get_params().items():
            if name.endswith("random_state") and value is None:
                changes[name] = random_state
            elif name.endswith("class_weight") and isinstance(value, dict):
                changes[name] = {classes.code(label): weight for label, weight in value.items()}
        self._template = clone(estimator).set_params(**changes)
        self._takes_weights = has_fit_parameter(estimator, "sample_weight")
        self._class_count = len(classes)

    def estimator(self) -> Any:
        from sklearn.base import clone

        return clone(self._template)

    def fit(
        self, design: Floats, labels: Indices, weights: Floats, near: Predictor | None
    ) -> Predictor:
        estimator = self.estimator()
        try:
            if self._takes_weights:
                estimator.fit(design[:, :-1].copy(), labels.copy(), sample_weight=weights)
            else:
                repeats = _repeats(labels, weights)
                estimator.fit(design[:, :-1].repeat(repeats, axis=0), labels.repeat(repeats))
            # Some classifiers, such as nearest neighbours, fail only when they are used.
            if not np.isfinite(estimator.predict_proba(design[:1, :-1].copy())).all():
                raise ValueError("Its probabilities are not finite.")
        except Exception as error:
            raise CuedropError(
                f"{type(estimator).__name__} could not be fitted to {len(labels)} labels: {error} "
                "The answers are kept. If it needs more labels, set `warm_up`, such as to 5, or "
                "`teach` some. Note that it is given an array of encoded features, not the frame."
            ) from error
        return FittedEstimator(estimator, np.unique(labels), np.zeros(self._class_count))


def _repeats(labels: Indices, weights: Floats) -> Indices:
    """How often to give each row to a classifier that takes no weights. No class is left out."""
    repeats = np.diff(np.rint(np.cumsum(weights / weights.mean())), prepend=0).astype(np.intp)
    firsts = np.unique(labels, return_index=True)[1]
    repeats[firsts] = repeats[firsts].clip(1)
    return np.asarray(repeats)
