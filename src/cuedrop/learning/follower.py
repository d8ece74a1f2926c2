"""The reading half of the loop: what a history says to predict, and to ask next."""

from collections.abc import Callable, Collection, Hashable
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError, PoolExhaustedError, checked_row
from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.choosing.hiding import HidingPolicy
from cuedrop.learning.choosing.hiding.turn import Turn, choose
from cuedrop.learning.choosing.samplers import Sampler, Situation
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.belief import Belief, Model
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.scorer import Rows, Scorer
from cuedrop.learning.models.shift import encode_finite, read_new_rows
from cuedrop.learning.models.slopes import slopes_of
from cuedrop.learning.models.trainer import RecordFilter, Trainer
from cuedrop.learning.points import Points, points_of
from cuedrop.learning.points.scorecard import scorecard_of
from cuedrop.learning.pool import Pool
from cuedrop.learning.record.history import History
from cuedrop.learning.record.question import Question
from cuedrop.learning.record.statement import Cues, Statement, cues_of
from cuedrop.learning.stating import checked_statement
from cuedrop.tables import Table

_RUN = 100_000  # Rows that are encoded at once.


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
        uses_statements: bool = True,
    ) -> None:
        self.table = table
        self._pool = pool
        self._method = method
        self._trainer = Trainer(
            history, pool, method.classes, method.new_model(), counts, uses_statements
        )

    def following(
        self, history: History, counts: RecordFilter | None = None, *, uses_statements: bool = True
    ) -> "Follower":
        """One with the same settings for another history. It shares the encoded rows."""
        pool = self._pool.without_caches()
        return Follower(self.table, pool, self._method, history, counts, uses_statements)

    def without(self, void: Collection[int]) -> "Follower":
        """One for which these rows only keep their places. Its history must bar them."""
        pool = Pool(self._pool.visibility, self._pool.seed, void)
        return Follower(self.table, pool, self._method, self._trainer.history)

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
    def statements(self) -> dict[str | None, Cues]:
        """What each person says that they go by, as `state_cues` takes it."""
        return {name: cues_of(one) for name, one in self._trainer.history.statements.items()}

    def checked_statement(self, cues: Cues) -> Statement:
        return checked_statement(cues, self._method.classes, self._pool.visibility.visible)

    @property
    def costs(self) -> dict[Hashable, float]:
        """The cost of getting a row of each class wrong."""
        return dict(zip(self.classes, self._method.costs.tolist(), strict=True))

    @property
    def losses(self) -> Floats:
        """(true class, decided class): what each mistake costs."""
        return self._method.classes.losses(self._method.costs)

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
        if history.barred:
            answers = [record for record in answers if record.row not in history.barred]
        turn = Turn(situation, self._method.sampler, self.can_sample, answers)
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
        decided = (self.predict_proba(data) @ self.losses).argmin(axis=1)
        return np.asarray(self._method.classes.as_array()[decided])

    def predict_proba(self, data: Any) -> Floats:
        """Shape (rows, classes)."""
        scorer = self.snapshot()
        table = data if data is self.table else read_new_rows(scorer.reader, data)
        runs = np.array_split(np.arange(len(table)), 1 + len(table) // _RUN)
        encoded = (encode_finite(scorer.reader, table.take(run)) for run in runs)
        return np.concatenate([scorer.predictor.probabilities(one) for one in encoded])

    def rows(self, places: Indices) -> Rows:
        """Some of the table's rows, for snapshots to score."""
        return Rows(self.table.take(places))

    def encode(self, data: Any) -> Floats:
        """Shape (rows, features): the numbers that samplers and classifiers see."""
        if data is self.table:
            return self._pool.features
        return self._pool.encoder.transform(data)

    @property
    def is_fitted(self) -> bool:
        """Whether there is a model yet, which takes a statement or labels of two classes."""
        return bool(self.belief.stated_by) or self.can_sample

    @property
    def can_sample(self) -> bool:
        """Whether samplers have a classifier to go by. It takes labels: a statement gives none."""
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

    def snapshot(self) -> Scorer:
        """The current model, frozen."""
        if not self.is_fitted:
            raise CuedropError(
                f"There is no model yet: two classes need {self._method.warm_up} or more labels "
                "each. Answer more queries, or `teach` rows of each class."
            )
        return self.belief.scorer

    @property
    def model(self) -> Any:
        """The current model as a fitted scikit-learn pipeline that takes the raw frame."""
        from cuedrop.learning.models.storing.pipeline import as_pipeline

        classes, costs = self._method.classes, self._method.costs
        order = classes.labels if classes.ordered else None
        return as_pipeline(self.snapshot(), classes.as_array(), costs, self.calibrated, order)

    @property
    def points(self) -> Points:
        """The current model as points that add up, unless it is of another kind."""
        return points_of(self.model)

    def scorecard(self) -> pl.DataFrame:
        """Each attribute's points by range or level, the doubt about them, and their source."""
        return scorecard_of(self.points, self.belief, self.observations)

    def explain(self, data: Any, toward: Hashable = None) -> pl.DataFrame:
        """Each row's points: `base`, and a column for each attribute. They add up to its score.

        With two classes that is the log odds of the second. With more, unless they are ordered,
        it is the score of the class in the column `class`: `toward`, or else the prediction.
        """
        table = data if data is self.table else read_new_rows(self.snapshot().reader, data)
        return self.points.explain(table, toward)

    def weights(self) -> dict[str, tuple[float, ...]]:
        """Each feature's weight toward the second class; with more classes, toward each."""
        slopes = slopes_of(self.snapshot(), self._pool)
        return {name: tuple(weights.tolist()) for name, weights in slopes.items()}
