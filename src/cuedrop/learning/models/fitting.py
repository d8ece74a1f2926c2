"""Fitting the default model, or the user's, to labelled features."""

from typing import Any, Protocol

import numpy as np
from scipy.linalg import qr

from cuedrop.cues.logistic import fit_logistic
from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.multinomial import fit_multinomial
from cuedrop.learning.models.predictors import Binary, FittedEstimator, Multinomial, Predictor

# Newton's dense curvature costs features² a label; past this, conjugate gradients are cheaper.
_MAX_DENSE_WIDTH = 300
_MAX_PLAIN_WIDTH = 120


class Fitter(Protocol):
    def fit(
        self, design: Floats, labels: Indices, weights: Floats, near: Predictor | None
    ) -> Predictor:
        """Fit to two or more classes. `design` ends in a column of ones; `near` is a warm start."""

    def estimator(self) -> Any:
        """The same model as an unfitted scikit-learn classifier."""


class LogisticFitter:
    def __init__(self, class_count: int) -> None:
        self._class_count = class_count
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
            return Binary(_fit_two(design, labels == 1, weights, start))
        seen = np.unique(labels)
        theta = np.zeros((self._class_count, width))
        theta[:, -1] = Multinomial.UNSEEN
        if len(seen) == 2:
            theta[seen[1]] = _fit_two(design, labels == seen[1], weights, np.zeros(width)) / 2
            theta[seen[0]] = -theta[seen[1]]
        else:
            start = near.theta[seen] if isinstance(near, Multinomial) else theta[seen]
            start[start[:, -1] < Multinomial.UNSEEN / 2, -1] = 0.0
            theta[seen] = self._fit_many(design, seen.searchsorted(labels), weights, start)
        return Multinomial(theta)

    def _fit_many(self, design: Floats, labels: Indices, weights: Floats, start: Floats) -> Floats:
        if start.size > 2 * _MAX_DENSE_WIDTH:
            return _fit_with_scikit_learn(design, labels, weights, start)
        kept = self._factor
        factor = kept if kept is not None and len(kept) == start.size and start.any() else None
        theta, self._factor = fit_multinomial(design, labels, weights, start, factor)
        return theta


def _fit_two(design: Floats, positive: Any, weights: Floats, start: Floats) -> Floats:
    if len(start) > max(_MAX_PLAIN_WIDTH, 1.5 * len(design)):
        # The weights lie in the span of the rows, which here are fewer than the features.
        basis, triangle = qr(design[:, :-1].T, mode="economic", check_finite=False)
        narrow = np.column_stack([triangle.T, design[:, -1]])
        theta = _fit_two(narrow, positive, weights, np.append(start[:-1] @ basis, start[-1]))
        return np.append(basis @ theta[:-1], theta[-1])
    if len(start) > _MAX_DENSE_WIDTH:
        return np.ravel(_fit_with_scikit_learn(design, positive, weights, start[None]))
    return fit_logistic(design, positive.astype(np.float64), weights, start)


def _fit_with_scikit_learn(
    design: Floats, labels: Indices, weights: Floats, start: Floats
) -> Floats:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="newton-cg", tol=1e-8, max_iter=500, warm_start=True)
    model.coef_, model.intercept_ = start[:, :-1].copy(), start[:, -1].copy()
    model.fit(design[:, :-1], labels, sample_weight=weights)
    return np.column_stack([model.coef_, model.intercept_])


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
