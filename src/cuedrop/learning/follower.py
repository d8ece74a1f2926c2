"""The reading half of the loop: what a history says to predict, and to ask next."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError, PoolExhaustedError, checked_row
from cuedrop.learning.arrays import Flags, Floats
from cuedrop.learning.choosing.hiding import HidingPolicy
from cuedrop.learning.choosing.samplers import Sampler, Situation
from cuedrop.learning.choosing.turn import Turn, choose
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.belief import Belief, Model
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Binary, Multinomial, Predictor
from cuedrop.learning.models.trainer import RecordFilter, Trainer
from cuedrop.learning.pool import Pool
from cuedrop.learning.record.history import History
from cuedrop.learning.record.question import Question
from cuedrop.learning.shift import encode_new_rows
from cuedrop.tables import Table


class Method(NamedTuple):
    """A learner's settings, once they are checked."""

    classes: Classes
    sampler: Sampler
    policy: HidingPolicy
    new_model: Callable[[], Model]
    costs: Floats
    warm_up: int


class Follower:
    """Keeps up with a history, whoever adds to it, and never adds to it itself.

    It trains on the answers that `counts` accepts.
    """

    def __init__(
        self,
        table: Table,
        pool: Pool,
        method: Method,
        history: History,
        counts: RecordFilter | None = None,
    ) -> None:
        self.table = table
        self._pool = pool
        self._method = method
        self._trainer = Trainer(history, pool, method.classes, method.new_model(), counts)

    def following(self, history: History, counts: RecordFilter | None = None) -> "Follower":
        """One with the same settings for another history. It shares the encoded rows."""
        return Follower(self.table, self._pool.without_caches(), self._method, history, counts)

    def move_on_to(self, later: History) -> None:
        """Follow a later copy of the same history, taking in only what has changed."""
        self._trainer.history = later

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """In the order given, which is that of `predict_proba`'s columns."""
        return self._method.classes.labels

    @property
    def attributes(self) -> tuple[str, ...]:
        """The columns that the model uses."""
        return tuple(column.name for column in self._pool.visibility.attributes)

    @property
    def costs(self) -> dict[Hashable, float]:
        """The cost of getting a row of each class wrong."""
        return dict(zip(self.classes, self._method.costs.tolist(), strict=True))

    def propose(
        self,
        annotator: str | None,
        count: int = 1,
        *,
        row: int | None = None,
        among: Flags | None = None,
    ) -> list[Question]:
        """Choose rows and their masks, or only the mask for `row`.

        `among` marks the rows to choose from, which are otherwise those open to the annotator.
        """
        pool, trainer, policy = self._pool, self._trainer, self._method.policy
        history = trainer.history
        is_open = history.open_to(annotator, len(pool)) if among is None else among
        fit = trainer.observations, trainer.belief, trainer.model.fitter
        situation = Situation(pool, is_open, annotator, *fit, history.query_count + 1)
        answers = history.answers_of(annotator)
        if trainer.counts is not None:
            answers = list(filter(trainer.counts, answers))
        turn = Turn(situation, self._method.sampler, self.is_fitted, answers)
        if row is not None:
            row = checked_row(row, len(pool))
            chosen = [(row, policy.hide(turn.case(row)))]
        elif available := int(np.count_nonzero(is_open)):
            chosen = choose(policy, turn, min(count, available))
        else:
            raise PoolExhaustedError(
                f"No row is left to ask about: all {len(pool)} are labelled, pending or "
                "skipped. Stop here, `release` a pending query, or get a second opinion with "
                "`ask(row=...)`."
            )
        hidden_by, trains_on_shown = pool.visibility.hidden_by, bool(policy.trains_on_shown)
        return [
            Question(int(row), annotator, hidden_by(mask.hidden), mask.reason, trains_on_shown)
            for row, mask in chosen
        ]

    def predict(self, data: Any) -> NDArray[Any]:
        """Shape (rows,): the class that is expected to cost least; without costs, the likeliest."""
        decided = (self.predict_proba(data) * self._method.costs).argmax(axis=1)
        return np.asarray(self._method.classes.as_array()[decided])

    def predict_proba(self, data: Any) -> Floats:
        """Shape (rows, classes)."""
        predictor, pool = self.snapshot(), self._pool
        is_new = data is not self.table
        return predictor.probabilities(
            encode_new_rows(pool.encoder, data) if is_new else pool.features
        )

    def encode(self, data: Any) -> Floats:
        """Shape (rows, features): the numbers that models and samplers see."""
        if data is self.table:
            return self._pool.features
        return self._pool.encoder.transform(data)

    @property
    def is_fitted(self) -> bool:
        """Whether there is a model yet, which takes labels of two classes."""
        return self._trainer.has_two_classes(self._method.warm_up)

    @property
    def calibrated(self) -> bool:
        """Whether known outcomes stand behind the probabilities, and not opinions alone."""
        return self.belief.calibrated

    @property
    def observations(self) -> Observations:
        """What the model is fitted to. Like `belief`, it holds until the next answer."""
        return self._trainer.observations

    @property
    def belief(self) -> Belief:
        """What the model makes of each annotator, and of the truth."""
        return self._trainer.belief

    def snapshot(self) -> Predictor:
        """The current model, frozen. It scores what `encode` gives."""
        if not self.is_fitted:
            raise CuedropError(
                f"There is no model yet: two classes need {self._method.warm_up} or more labels "
                "each. Answer more queries, or `teach` rows of each class."
            )
        return self.belief.predictor

    @property
    def model(self) -> Any:
        """The current model as a fitted scikit-learn pipeline that takes the raw frame."""
        from cuedrop.learning.models.pipeline import as_pipeline

        parts = self._pool.encoder, self.snapshot(), self._method.classes.as_array()
        return as_pipeline(*parts, self._method.costs, self.calibrated)

    def weights(self) -> dict[str, tuple[float, ...]]:
        """Each feature's weight toward the second class; with more classes, toward each."""
        predictor = self.snapshot()
        if not isinstance(predictor, Binary | Multinomial):
            raise CuedropError("Only a linear model has weights. Inspect `learner.model`.")
        by_feature = np.atleast_2d(predictor.theta)[:, :-1].T.tolist()
        return dict(zip(self._pool.encoder.feature_names, map(tuple, by_feature), strict=True))
