"""The annotator-aware model: first how each person decides, then what that says of the truth.

docs/model.md explains the method.
"""

from functools import cached_property

import numpy as np

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.annotators.habits import sample_of
from cuedrop.learning.models.fitting import LogisticFitter
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.plain import PlainBelief, PlainModel
from cuedrop.learning.models.predictors import Predictor, coefficients, linear_predictor
from cuedrop.learning.models.truth.opinion import PLAIN_PART, pooled
from cuedrop.learning.models.truth.outcomes import corrected

# Opinions cannot tell how noisy the world is, so each logit gets this spread until outcomes do.
_SPREAD = 1.25
# In log odds: how far the shares in someone's opinion tend to be from the true ones.
_ERROR_BY_SUM, _ERROR_BY_CUES = 0.15, 0.6


class AwareModel(PlainModel):
    def fit(self, observations: Observations) -> "AwareBelief":
        return AwareBelief(self, observations)


class AwareBelief(PlainBelief):
    """Samplers still see the plain fit, which is quick and asks where the answers are unsettled."""

    @cached_property
    def predictor(self) -> Predictor:
        seen, known = self._seen, slice(self._seen.outcome_count)
        if not self._team:
            return super().predictor
        named, labels = np.unique(seen.labels, return_inverse=True)
        sample, team = seen.pool.cached(sample_of), self._team.values()
        # Outcomes of one class, or one of each, were picked for it and cannot judge an opinion.
        outcomes_judge = 1 < len(np.unique(labels[known])) < known.stop
        plain = self._plain_fit(labels, len(named), 1e-3 if outcomes_judge else 1)
        anyone_trusted = 1 - np.prod([1 - member.trust for member in team])
        theta = _SPREAD * anyone_trusted * pooled(team, plain, named, sample)
        if outcomes_judge:
            theta = corrected(theta, seen.design[known], labels[known], sample)
        predictor = linear_predictor(theta, named, self._model.class_count)
        if self._model.base_rate is None:
            return predictor
        by_sum = np.average(
            [member.habit.explanations.weighted_sum for member in team],
            weights=[member.voice for member in team],
        )
        error = (by_sum * _ERROR_BY_SUM + (1 - by_sum) * _ERROR_BY_CUES) / anyone_trusted
        mean = predictor.probabilities(self._reference).mean(axis=0)
        return self._with_shares(predictor, mean, float(error))

    def _plain_fit(self, labels: Indices, classes: int, outcome_weight: float) -> Floats:
        """Logistic regression on the answers, most of all on those that are weighted sums."""
        weights = np.ones(len(labels))
        for member in self._team.values():
            weights[member.places] = member.trust * (1 - (1 - PLAIN_PART) * member.habit.by_cues)
        theirs = np.concatenate([member.places for member in self._team.values()])
        weights[theirs] /= weights[theirs].max()
        weights[: self._seen.outcome_count] = outcome_weight
        return coefficients(LogisticFitter(classes).fit(self._seen.design, labels, weights, None))
