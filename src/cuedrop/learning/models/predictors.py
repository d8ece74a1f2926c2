"""Fitted models, frozen, that score encoded features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from scipy.special import expit, softmax

from cuedrop.learning.arrays import Floats, Indices


class Predictor(Protocol):
    def logits(self, features: Floats) -> Floats:
        """Shape (rows, classes): log probabilities, up to a constant for each row."""

    def probabilities(self, features: Floats) -> Floats:
        """Shape (rows, classes). The prediction is the largest."""

    def shifted(self, offsets: Floats) -> "Predictor":
        """This predictor with an offset added to each class's logit."""


@dataclass(frozen=True, eq=False)
class Binary:
    """Logistic regression. `theta` is the second class's coefficients, then its intercept."""

    theta: Floats

    def margins(self, features: Floats) -> Floats:
        return np.asarray(features @ self.theta[:-1] + self.theta[-1])

    def logits(self, features: Floats) -> Floats:
        return np.outer(self.margins(features), [0, 1])

    def probabilities(self, features: Floats) -> Floats:
        return _both_classes(self.margins(features))

    def shifted(self, offsets: Floats) -> "Binary":
        theta = self.theta.copy()
        theta[-1] += offsets[1] - offsets[0]
        return Binary(theta)


@dataclass(frozen=True, eq=False)
class Multinomial:
    """Logistic regression with a row of `theta` for each class."""

    theta: Floats

    # The intercept of a class that no label has named yet. Finite, so that JSON can hold it.
    UNSEEN = -1e9

    def logits(self, features: Floats) -> Floats:
        return np.asarray(features @ self.theta[:, :-1].T + self.theta[:, -1])

    def probabilities(self, features: Floats) -> Floats:
        return softmax(self.logits(features), axis=1)

    def shifted(self, offsets: Floats) -> "Multinomial":
        theta = self.theta.copy()
        theta[:, -1] += offsets
        return Multinomial(theta)


@dataclass(frozen=True, eq=False)
class FittedEstimator:
    """A fitted scikit-learn classifier, which knows the classes in `seen`."""

    estimator: Any
    seen: Indices
    offsets: Floats

    def logits(self, features: Floats) -> Floats:
        logits = np.full((len(features), len(self.offsets)), Multinomial.UNSEEN)
        chances = self.estimator.predict_proba(features.astype(np.float64))
        logits[:, self.seen] = np.log(np.maximum(chances, 1e-15))
        return np.asarray(logits + self.offsets)

    def probabilities(self, features: Floats) -> Floats:
        return softmax(self.logits(features), axis=1)

    def shifted(self, offsets: Floats) -> "FittedEstimator":
        return replace(self, offsets=self.offsets + offsets)


def coefficients(predictor: Predictor) -> Floats:
    """Shape (classes, features + 1), of a linear predictor."""
    if isinstance(predictor, Binary):
        return np.outer([-0.5, 0.5], predictor.theta)
    assert isinstance(predictor, Multinomial)
    return predictor.theta


def linear_predictor(theta: Floats) -> Binary | Multinomial:
    """From a row of coefficients for each class."""
    return Binary(theta[1] - theta[0]) if len(theta) == 2 else Multinomial(theta)


def curve_probabilities(predictors: Sequence[Predictor], features: Floats) -> Floats:
    """Shape (predictors, rows, classes), in one product where all are two-class and linear."""
    thetas = [predictor.theta for predictor in predictors if isinstance(predictor, Binary)]
    if len(thetas) < len(predictors):
        return np.stack([predictor.probabilities(features) for predictor in predictors])
    stacked = np.stack(thetas)
    return _both_classes(stacked[:, :-1] @ features.T + stacked[:, -1:])


def _both_classes(margins: Floats) -> Floats:
    second = expit(margins)
    return np.stack([1 - second, second], axis=-1)
