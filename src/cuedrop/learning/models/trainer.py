"""Keeps a model in step with the labels, refitting when it is next needed."""

from collections.abc import Sequence

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.examples import Examples
from cuedrop.learning.models.base_rate import MIN_OUTCOMES, match_shares, shares_from_outcomes
from cuedrop.learning.models.fitting import Fitter
from cuedrop.learning.models.predictors import Predictor
from cuedrop.learning.pool import Pool


class Trainer:
    def __init__(self, pool: Pool, fitter: Fitter, base_rate: Floats | None) -> None:
        self.fitter = fitter
        self.examples = Examples(pool.features.shape[1])
        self._pool = pool
        self._base_rate = base_rate
        self._latest: Predictor | None = None
        self._fitted: Predictor | None = None
        self._adjusted: Predictor | None = None

    def add_outcome(self, row: int, label: int) -> None:
        self.examples.put_outcome(row, self._pool.features[row], label)
        self._fitted = self._adjusted = None

    def add_opinion(self, query_id: int, row: int, label: int, blanked: Sequence[str]) -> None:
        """Add or replace an answer, with the `blanked` attributes at their mean."""
        features = self._pool.features[row]
        if blanked:
            features = features.copy()
            for name in blanked:
                features[self._pool.encoder.spans[name]] = 0.0
        self.examples.put_opinion(query_id, row, features, label)
        self._fitted = self._adjusted = None

    def remove_opinion(self, query_id: int) -> None:
        self.examples.remove_opinion(query_id)
        self._fitted = self._adjusted = None

    @property
    def can_fit(self) -> bool:
        labels = self.examples.labels
        return len(labels) > 1 and bool(np.count_nonzero(labels != labels[0]))

    def fitted(self) -> Predictor | None:
        """The model of all labels so far, or None until they name two classes."""
        if self._fitted is None and self.can_fit:
            examples = self.examples
            self._fitted = self._latest = self.fitter.fit(
                examples.design, examples.labels, examples.weights, self._latest
            )
        return self._fitted

    def adjusted(self) -> Predictor | None:
        """The fitted model, with its cut moved to what is known of each class's share."""
        if self._adjusted is None and (fitted := self.fitted()) is not None:
            self._adjusted = self._with_cut(fitted)
        return self._adjusted

    def _with_cut(self, predictor: Predictor) -> Predictor:
        shares, known = self._base_rate, self.examples.outcome_count
        if shares is None and MIN_OUTCOMES <= known < len(self.examples):
            outcomes = self.examples.labels[:known]
            # Outcomes of one class alone were picked for their class, and say nothing of shares.
            if outcomes.min() < outcomes.max():
                features = self.examples.features[:known]
                shares = shares_from_outcomes(predictor, self._pool.reference, features, outcomes)
        if shares is None:
            return predictor
        return match_shares(predictor, self._pool.reference, shares)
