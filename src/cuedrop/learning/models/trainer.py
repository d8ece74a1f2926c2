"""Keeps a model in step with the labels, refitting when it is next needed."""

from collections.abc import Callable

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.examples import Examples
from cuedrop.learning.models import cuts
from cuedrop.learning.models.fitting import Fitter
from cuedrop.learning.models.predictors import Predictor
from cuedrop.learning.pool import Pool


class Trainer:
    """`unmasked_share` gives the second class's share by the annotators' own lights, if known."""

    def __init__(
        self,
        pool: Pool,
        fitter: Fitter,
        warm_up: int,
        base_rate: Floats | None,
        unmasked_share: Callable[[], float | None] | None,
    ) -> None:
        self.fitter = fitter
        self.examples = Examples(pool.features.shape[1])
        self._pool = pool
        self._warm_up = warm_up
        self._base_rate = base_rate
        self._unmasked_share = unmasked_share
        self._latest: Predictor | None = None
        self._fitted: Predictor | None = None
        self._adjusted: Predictor | None = None

    def add_outcome(self, row: int, label: int) -> None:
        self.examples.put_outcome(row, self._pool.features[row], label)
        self._fitted = self._adjusted = None

    def add_opinion(self, query_id: int, row: int, features: Floats, label: int) -> None:
        self.examples.put_opinion(query_id, row, features, label)
        self._fitted = self._adjusted = None

    def remove_opinion(self, query_id: int) -> None:
        self.examples.remove_opinion(query_id)
        self._fitted = self._adjusted = None

    @property
    def can_fit(self) -> bool:
        counts = np.bincount(self.examples.labels).tolist()
        return sum(count >= self._warm_up for count in counts) >= 2

    def fitted(self) -> Predictor | None:
        """The model of all labels so far, which samplers see; None during the warm-up."""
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
        if self._base_rate is not None:
            return cuts.follow_base_rate(predictor, self._pool.reference, self._base_rate)
        if self._unmasked_share and (share := self._unmasked_share()) is not None:
            predictor = cuts.undo_drift(predictor, self._pool.reference, share)
        known = self.examples.outcome_count
        outcomes, features = self.examples.labels[:known], self.examples.features[:known]
        # Outcomes of one class alone were picked for their class, and say nothing of shares.
        if cuts.MIN_OUTCOMES <= known < len(self.examples) and outcomes.min() < outcomes.max():
            return cuts.follow_outcomes(predictor, self._pool.reference, features, outcomes)
        return predictor
