"""A query strategy in modAL's style, `strategy(classifier, X, n_instances)`, as a sampler."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.samplers.protocol import Situation


class _Classifier:
    """The learner's model, with what modAL's strategies read from an ActiveLearner."""

    on_transformed = False

    def __init__(self, situation: Situation) -> None:
        self._predictor = situation.predictor
        self.X_training = situation.examples.features.copy()
        self.y_training = situation.examples.labels.copy()

    def predict_proba(self, X: Floats) -> Floats:
        return self._predictor.probabilities(np.asarray(X))

    def predict(self, X: Floats) -> Indices:
        return np.asarray(self.predict_proba(X).argmax(axis=1))


@dataclass(frozen=True)
class ModalStyle:
    """The strategy gives positions in X, or a tuple that begins with them."""

    strategy: Callable[..., Any]

    def __repr__(self) -> str:
        return getattr(self.strategy, "__name__", repr(self.strategy))

    def rank(self, situation: Situation, count: int) -> Indices:
        classifier, rows = _Classifier(situation), situation.open_rows
        takes_count = "n_instances" in inspect.signature(self.strategy).parameters
        chosen: list[int] = []
        while (left := count - len(chosen)) > 0:
            options = {"n_instances": left} if takes_count else {}
            picked = self.strategy(classifier, situation.pool.features[rows], **options)
            places = np.ravel(picked[0] if isinstance(picked, tuple) else picked)[:left]
            if not len(places) or places.dtype.kind not in "iu" or places.max() >= len(rows):
                raise CuedropError(f"The sampler {self!r} must give positions in X; got {picked}.")
            chosen += rows[places].tolist()
            rows = np.delete(rows, places)
        return np.array(chosen)
