"""A learner's model as a scikit-learn pipeline that takes the user's raw frame."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.predictors import Binary, Multinomial
from cuedrop.learning.models.scorer import Reader, Scorer
from cuedrop.learning.models.shift import encode_finite, read_new_rows


class TableEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Encodes rows as the pool was encoded. Fitting changes nothing: the scales are the pool's."""

    def __init__(self, encoder: Reader) -> None:
        self.encoder = encoder

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Matrix:
        return encode_finite(self.encoder, read_new_rows(self.encoder, X)).astype(np.float64)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return np.array(self.encoder.feature_names, dtype=object)


class _Deciding:
    """Predicts the class that is expected to cost least. The probabilities do not change."""

    costs_: Floats | float = 1.0
    """The cost of getting a row of each of `classes_` wrong."""
    order_: Sequence[Any] = ()
    """The classes as the user listed them."""
    ordered_: bool = False
    """Whether that list runs from low to high."""
    calibrated_: bool | None = None
    """Whether known outcomes stand behind the probabilities. A file of format 1 does not say."""

    def predict(self: Any, X: Floats) -> NDArray[Any]:
        return np.asarray(self.classes_[self.decide(self.predict_proba(X))])

    def decide(self: Any, chances: Floats) -> Indices:
        """Shape (rows,): positions in `classes_`."""
        labels = self.classes_.tolist()
        classes = Classes(self.order_ or labels, ordered=self.ordered_)
        codes = [classes.code(label) for label in labels]
        steps = classes.losses(np.ones(len(codes)))[np.ix_(codes, codes)]
        return np.asarray(((chances * self.costs_) @ steps).argmin(axis=1))


class LinearClassifier(_Deciding, LogisticRegression):  # type: ignore[misc]
    """The default model's weights, with the learner's costs."""


class FittedClassifier(_Deciding, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trees or a user's classifier, with the learner's classes and cut, as `estimator_`."""

    def __init__(self, predictor: Any, classes: NDArray[Any]) -> None:
        self.predictor = predictor
        self.classes = classes

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def classes_(self) -> NDArray[Any]:
        return self.classes[_sorting(self.classes)]

    @property
    def estimator_(self) -> Any:
        return self.predictor.estimator

    def fit(self, X: Any, y: Any) -> Self:
        raise CuedropError("This model is fitted by its Learner. Give that labels with `teach`.")

    def predict_proba(self, X: Floats) -> Floats:
        return np.asarray(self.predictor.probabilities(X)[:, _sorting(self.classes)])


def as_pipeline(
    scorer: Scorer,
    classes: NDArray[Any],
    costs: Floats,
    calibrated: bool | None,
    ranked: Sequence[Any] | None,
) -> Any:
    """Its `classes_` are sorted, as scikit-learn's scorers take for granted.

    `ranked` lists the classes from low to high, if they are ordered.
    """
    predictor, order = scorer.predictor, _sorting(classes)
    classifier: LinearClassifier | FittedClassifier
    if isinstance(predictor, Binary | Multinomial):
        if isinstance(predictor, Binary):
            theta = predictor.theta[None] * (-1 if order[0] else 1)
        else:
            theta = predictor.theta[order]
        classifier = LinearClassifier()
        classifier.coef_, classifier.intercept_ = theta[:, :-1].copy(), theta[:, -1].copy()
        classifier.classes_ = classes[order]
        classifier.n_features_in_ = theta.shape[1] - 1
    else:
        classifier = FittedClassifier(predictor, classes)
    classifier.costs_, classifier.calibrated_ = costs[order], calibrated
    classifier.order_, classifier.ordered_ = list(ranked or classes.tolist()), bool(ranked)
    return Pipeline([("encode", TableEncoder(scorer.reader)), ("classify", classifier)])


def _sorting(classes: NDArray[Any]) -> Indices:
    try:
        return np.argsort(classes)
    except TypeError:  # classes of mixed types have no order
        return np.arange(len(classes))
