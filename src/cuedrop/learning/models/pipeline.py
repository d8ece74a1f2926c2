"""A learner's model as a scikit-learn pipeline that takes the user's raw frame."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.models.predictors import Binary, Multinomial, Predictor


class TableEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Encodes rows as the pool was encoded. Fitting changes nothing: the scales are the pool's."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Floats:
        return self.encoder.transform(X).astype(np.float64)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return np.array(self.encoder.feature_names, dtype=object)


class FittedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A user's classifier, with the learner's classes and cut. `estimator_` is the classifier."""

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

    def predict(self, X: Floats) -> NDArray[Any]:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])


def as_pipeline(encoder: Encoder, predictor: Predictor, classes: NDArray[Any]) -> Any:
    """Its `classes_` are sorted, as scikit-learn's scorers take for granted."""
    if isinstance(predictor, Binary | Multinomial):
        order = _sorting(classes)
        if isinstance(predictor, Binary):
            theta = predictor.theta[None] * (-1 if order[0] else 1)
        else:
            theta = predictor.theta[order]
        classifier = LogisticRegression()
        classifier.coef_, classifier.intercept_ = theta[:, :-1], theta[:, -1]
        classifier.classes_ = classes[order]
        classifier.n_features_in_ = theta.shape[1] - 1
    else:
        classifier = FittedClassifier(predictor, classes)
    return Pipeline([("encode", TableEncoder(encoder)), ("classify", classifier)])


def _sorting(classes: NDArray[Any]) -> Indices:
    try:
        return np.argsort(classes)
    except TypeError:  # classes of mixed types have no order
        return np.arange(len(classes))
