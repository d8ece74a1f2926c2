"""A query strategy in modAL's style, `strategy(classifier, X, n_instances)`, as a sampler."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.choosing.samplers.batches import fill_batch
from cuedrop.learning.choosing.samplers.committee import Committee
from cuedrop.learning.choosing.samplers.protocol import Situation
from cuedrop.learning.models.predictors import Predictor, curve_probabilities

_GLOBAL_GENERATOR = threading.RLock()


class _Classifier:
    """The learner's model, with what modAL's strategies read from an ActiveLearner or Committee."""

    on_transformed = False

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.X_training = situation.examples.features.copy()
        self.y_training = situation.examples.labels.copy()
        self.classes_ = np.arange(self.predict_proba(self.X_training[:1]).shape[1])

    def predict_proba(self, X: Floats) -> Floats:
        return self._situation.predictor.probabilities(np.asarray(X))

    def predict(self, X: Floats) -> Indices:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    @property
    def estimator(self) -> Any:
        return self._situation.fitter.estimator()

    @cached_property
    def _members(self) -> list[Predictor]:
        return Committee().fit(self._situation)

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Predictor]:
        return iter(self._members)

    def vote_proba(self, X: Floats) -> Floats:
        """Shape (rows, members, classes)."""
        return curve_probabilities(self._members, np.asarray(X)).swapaxes(0, 1)

    def vote(self, X: Floats) -> Indices:
        return np.asarray(self.vote_proba(X).argmax(axis=2))


class _Picks(NamedTuple):
    places: Indices
    scores: Floats | None


@dataclass(frozen=True)
class ModalStyle:
    """The strategy gives positions in X, or a tuple of those and their scores."""

    strategy: Callable[..., Any]

    def __repr__(self) -> str:
        return getattr(self.strategy, "__name__", repr(self.strategy))

    def rank(self, situation: Situation, count: int) -> Indices:
        classifier, seed = _Classifier(situation), int(situation.rng.integers(2**31))
        takes_count = "n_instances" in inspect.signature(self.strategy).parameters

        def pick(rows: Indices, wanted: int) -> Indices:
            X = situation.pool.features[rows]

            def ask(**options: int) -> _Picks:
                try:
                    with _seeded([seed, len(rows)]):
                        picked = self.strategy(classifier, X, **options)
                except (AttributeError, TypeError, ValueError) as error:
                    raise CuedropError(
                        f"The sampler {self!r} failed: {error}. It is given a classifier with one "
                        "label a row, so strategies for regression or several labels cannot work."
                    ) from error
                return self._checked(picked, len(rows))

            if takes_count:
                return _best_first(lambda size: ask(n_instances=size), wanted)
            return ask().places

        return fill_batch(pick, situation.open_rows, count)

    def _checked(self, picked: Any, rows: int) -> _Picks:
        first, *rest = picked if isinstance(picked, tuple) else [picked]
        places = np.ravel(first)
        is_whole = len(places) and places.dtype.kind in "iu"
        if not is_whole or places.min() < 0 or places.max() >= rows:
            raise CuedropError(f"The sampler {self!r} must give positions in X; got {picked}.")
        # Before version 0.4.2, the second of a pair was the rows themselves.
        has_scores = rest and np.shape(rest[0]) == places.shape
        return _Picks(places, np.asarray(rest[0]) if has_scores else None)


def _best_first(ask: Callable[[int], _Picks], count: int) -> Indices:
    """modAL gives its picks unsorted, or worst first, or best first, and does not say which.

    Nor does it say whether a high score is good. Its picks for smaller batches show both.
    """
    places, scores = ask(count)
    if len(places) == 1:
        return places
    if scores is None:
        halves = (ask(len(places) >> times).places for times in range(1, len(places).bit_length()))
        left_out = np.sum([~np.isin(places, half) for half in halves], axis=0)
        return places[np.argsort(left_out, kind="stable")]
    smaller = [np.sort(np.asarray(ask(size).scores)) for size in {1, len(places) // 2}]

    def mismatch(order: Indices) -> int:
        return sum(int((np.sort(scores[order[: len(best)]]) != best).sum()) for best in smaller)

    orders = np.argsort(-scores, kind="stable"), np.argsort(scores), np.arange(len(places))
    return np.asarray(places[min(orders, key=mismatch)])


@contextmanager
def _seeded(seed: list[int]) -> Iterator[None]:
    """modAL draws from NumPy's global generator, which is seeded here and then put back."""
    with _GLOBAL_GENERATOR:
        state = np.random.get_state()
        np.random.seed(seed)
        try:
            yield
        finally:
            np.random.set_state(state)
