"""How the model has changed as answers came in: its accuracy, and whether it has settled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cuedrop.learning import Predictor, Record
from cuedrop.projects.state import Snapshot

_MOST_POINTS = 24
_WATCHED_ROWS = 5_000
_FEWEST_ANSWERS = 100
_SHORTEST_WINDOW = 50
_SETTLED_SHARE = 0.02


@dataclass(frozen=True)
class CurvePoint:
    answers: int
    accuracy: float


@dataclass(frozen=True)
class Stopping:
    """`changed` is the largest share of predictions that differ from a recent model's."""

    settled: bool
    changed: float | None
    advice: str


class Curves:
    """Refits the model on the first so many answers, and keeps the fits that still hold."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        learner, settings = snapshot.setup.learner, snapshot.setup.settings
        features, held_out = learner.encode(learner.table), snapshot.history.held_out
        rng = np.random.default_rng(settings.seed)
        self._watched = features[rng.permutation(len(features))[:_WATCHED_ROWS]]
        self._held_out = features[list(held_out)] if held_out else None
        self._truth = np.array([settings.classes.index(label) for label in held_out.values()])
        self._answers: Sequence[Record] = ()
        self._models: dict[int, Predictor | None] = {}

    def follow(self, snapshot: Snapshot) -> None:
        self.snapshot, answers = snapshot, snapshot.history.answers()
        pairs = enumerate(zip(self._answers, answers, strict=False))
        shorter = min(len(self._answers), len(answers))
        same = next((count for count, (old, new) in pairs if old != new), shorter)
        kept = [n for n in _counts(len(answers)) if n <= same and n in self._models]
        self._models = {count: self._models[count] for count in kept}
        self._answers = answers

    def accuracy(self) -> tuple[CurvePoint, ...]:
        if self._held_out is None:
            return ()
        return tuple(
            CurvePoint(count, float(np.mean(_predict(model, self._held_out) == self._truth)))
            for count in _counts(len(self._answers))
            if (model := self._model(count)) is not None
        )

    def stopping(self) -> Stopping:
        """Compare today's predictions with those over the last fifth of the answers."""
        total = len(self._answers)
        if total < _FEWEST_ANSWERS:
            return Stopping(False, None, f"Keep going: advice starts at {_FEWEST_ANSWERS} answers.")
        counts = _counts(total)
        start = max(n for n in counts if n <= total - max(_SHORTEST_WINDOW, total // 5))
        models = [self._model(count) for count in counts if count >= start]
        predictions = [_predict(model, self._watched) for model in models if model is not None]
        if len(predictions) < len(models) or len(np.unique(predictions[-1])) < 2:
            return Stopping(False, None, "Keep going: the model barely tells the classes apart.")
        changed = max(float(np.mean(earlier != predictions[-1])) for earlier in predictions)
        moved = f"the last {total - start:,} answers changed {changed:.1%} of the predictions."
        if changed > _SETTLED_SHARE:
            return Stopping(False, changed, f"Keep going: {moved}")
        caveat = "More answers of this kind will change little, which does not prove them right."
        return Stopping(True, changed, f"You can stop: {moved} {caveat}")

    def _model(self, count: int) -> Predictor | None:
        if count not in self._models:
            first = {record.id for record in self._answers[:count]}
            learner = self.snapshot.learner(lambda record: record.id in first)
            self._models[count] = learner.snapshot() if learner.is_fitted else None
        return self._models[count]


def _counts(total: int) -> list[int]:
    """Where to refit. The step doubles as answers come in, so earlier points stay of use.

    >>> _counts(12), _counts(130)[-3:]
    ([0, 5, 10, 12], [110, 120, 130])
    """
    step = 5
    while total > step * _MOST_POINTS:
        step *= 2
    return [*range(0, total, step), total]


def _predict(model: Predictor, features: NDArray[np.floating]) -> NDArray[np.intp]:
    return np.asarray(model.probabilities(features).argmax(axis=1))
