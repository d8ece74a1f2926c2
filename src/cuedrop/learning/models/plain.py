"""A classifier fitted to every label as it was given."""

from functools import cached_property

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models import cuts
from cuedrop.learning.models.base_rate import BaseRate
from cuedrop.learning.models.fitting import Fitter
from cuedrop.learning.models.leanings import Leaning, Leanings
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Predictor

# A known outcome counts as this many opinions.
_OUTCOME_WEIGHT = 3.0


class PlainModel:
    def __init__(self, fitter: Fitter, base_rate: BaseRate | None) -> None:
        self.fitter = fitter
        self.base_rate = base_rate
        self.leanings = Leanings()
        self.latest: Predictor | None = None

    def fit(self, observations: Observations) -> "PlainBelief":
        return PlainBelief(self, observations)


class PlainBelief:
    def __init__(self, model: PlainModel, observations: Observations) -> None:
        self._model = model
        self._seen = observations

    def of(self, annotator: str | None) -> Leaning:
        return self._model.leanings.of(annotator, self._seen)

    @cached_property
    def weights(self) -> Floats:
        outcomes, count = self._seen.outcome_count, len(self._seen)
        unit = count / (count + (_OUTCOME_WEIGHT - 1) * outcomes)
        weights = np.full(count, unit)
        weights[:outcomes] = _OUTCOME_WEIGHT * unit
        return weights

    @property
    def calibrated(self) -> bool:
        outcomes = self._seen.labels[: self._seen.outcome_count]
        # Outcomes of one class alone were picked for their class, and say nothing of shares.
        return len(outcomes) >= cuts.MIN_OUTCOMES and bool(outcomes.min() < outcomes.max())

    @cached_property
    def fitted(self) -> Predictor:
        model, seen = self._model, self._seen
        model.latest = model.fitter.fit(seen.design, seen.labels, self.weights, model.latest)
        return model.latest

    @cached_property
    def predictor(self) -> Predictor:
        predictor, seen, reference = self.fitted, self._seen, self._seen.pool.reference
        if self._model.base_rate is not None:
            return cuts.follow_base_rate(predictor, reference, self._model.base_rate.middle)
        has_two_classes = predictor.logits(reference[:1]).shape[1] == 2
        if has_two_classes and (share := self._model.leanings.unmasked_share(seen)) is not None:
            predictor = cuts.undo_drift(predictor, reference, share)
        if self.calibrated and (known := seen.outcome_count) < len(seen):
            features, outcomes = seen.features[:known], seen.labels[:known]
            return cuts.follow_outcomes(predictor, reference, features, outcomes)
        return predictor
