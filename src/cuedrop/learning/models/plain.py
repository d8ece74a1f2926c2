"""A classifier fitted to every label as it was given."""

from functools import cached_property

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.annotators.habit import Habit
from cuedrop.learning.models.annotators.habits import Habits, RecentHabit
from cuedrop.learning.models.base_rate import BaseRate
from cuedrop.learning.models.fitting import Fitter
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Predictor
from cuedrop.learning.models.truth import shares
from cuedrop.learning.models.truth.team import Member, gather

_FEWEST_TO_CALIBRATE = 20
# In log odds: a plain fit's mean probability says next to nothing of how common a class is.
_OPINION_ERROR = 10.0


class PlainModel:
    """`weighs` says whether labels are weighed by trust, or all alike as in the paper."""

    def __init__(
        self, fitter: Fitter, class_count: int, base_rate: BaseRate | None, *, weighs: bool = False
    ) -> None:
        self.fitter = fitter
        self.class_count = class_count
        self.base_rate = base_rate
        self.weighs = weighs
        self.habits = Habits(class_count)
        self.latest: Predictor | None = None

    def fit(self, observations: Observations) -> "PlainBelief":
        return PlainBelief(self, observations)


class PlainBelief:
    def __init__(self, model: PlainModel, observations: Observations) -> None:
        self._model = model
        self._seen = observations

    def of(self, annotator: str | None) -> Habit:
        return self._model.habits.of(annotator, self._seen)

    def recent(self, annotator: str | None) -> RecentHabit:
        return self._model.habits.recent(annotator, self._seen)

    def trust(self, annotator: str | None) -> float:
        return self._team[annotator].trust

    @cached_property
    def weights(self) -> Floats:
        """An outcome counts 1, and the most trusted annotator's answers as much until there are
        outcomes to calibrate by. From then on a person's answers together count for less and less.
        """
        weights = np.ones(len(self._seen))
        if len(self._team) > 1 or self.calibrated:
            most = max((member.trust for member in self._team.values()), default=1)
            for member in self._team.values():
                weights[member.places] = member.worth if self.calibrated else member.trust / most
        return weights / weights.mean() if len(weights) else weights

    @property
    def calibrated(self) -> bool:
        outcomes = self._seen.labels[: self._seen.outcome_count]
        # Outcomes of one class alone were picked for their class, and say nothing of shares.
        return len(outcomes) >= _FEWEST_TO_CALIBRATE and bool(outcomes.min() < outcomes.max())

    @cached_property
    def fitted(self) -> Predictor:
        model, seen = self._model, self._seen
        model.latest = model.fitter.fit(seen.design, seen.labels, np.ones(len(seen)), model.latest)
        return model.latest

    @cached_property
    def predictor(self) -> Predictor:
        seen, known = self._seen, slice(self._seen.outcome_count)
        if self._model.weighs and np.ptp(self.weights):
            predictor = self._model.fitter.fit(seen.design, seen.labels, self.weights, None)
        else:
            predictor = self.fitted
        if self._model.base_rate is None and not (self.calibrated and known.stop < len(seen)):
            return predictor
        mean = predictor.probabilities(self._reference).mean(axis=0)
        if self.calibrated:
            # The model's bias on the known rows, which need not be typical of the pool.
            mean += np.bincount(seen.labels[known], minlength=len(mean)) / known.stop
            mean -= predictor.probabilities(seen.features[known]).mean(axis=0)
            mean = np.maximum(mean, 0.5 / known.stop)
        return self._with_shares(predictor, mean / mean.sum(), _OPINION_ERROR)

    @cached_property
    def _team(self) -> dict[str | None, Member]:
        return gather(self._model.habits, self._seen, self._model.class_count)

    @property
    def _reference(self) -> Floats:
        return self._seen.pool.reference[: shares.REFERENCE_ROWS]

    def _with_shares(self, predictor: Predictor, mean: Floats, opinion_error: float) -> Predictor:
        """Set the mean probabilities, from those that the labels suggest and the base rate."""
        if (rate := self._model.base_rate) is not None:
            outcomes = self._seen.outcome_count * self.calibrated
            mean = shares.settle(rate, shares.Suggestion(mean, opinion_error, outcomes))
        return shares.with_mean(predictor, self._reference, mean)
