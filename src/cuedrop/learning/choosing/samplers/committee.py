"""Query by committee: ask where models fitted to resampled labels disagree."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.choosing.samplers.protocol import Situation
from cuedrop.learning.models.predictors import Predictor, curve_probabilities


def disagreement(chances: Floats) -> Floats:
    """The members' mean KL divergence from their consensus: H(mean p) − mean H(p).

    Maps shape (members, rows, classes) to (rows,).
    """
    return np.asarray(entr(chances.mean(axis=0)).sum(axis=1) - entr(chances).sum(axis=2).mean(0))


@dataclass(frozen=True)
class Committee:
    members: int = 5

    def fit(self, situation: Situation) -> list[Predictor]:
        examples = situation.examples
        committee = []
        for _ in range(self.members):
            drawn = _bootstrap_by_class(examples.labels, situation.rng)
            sample = examples.design[drawn], examples.labels[drawn], np.ones(len(drawn))
            committee.append(situation.fitter.fit(*sample, situation.predictor))
        return committee

    def rank(self, situation: Situation, count: int) -> Indices:
        committee, features = self.fit(situation), situation.pool.features
        return situation.best(
            lambda rows: disagreement(curve_probabilities(committee, features[rows])), count
        )


def _bootstrap_by_class(labels: Indices, rng: np.random.Generator) -> Indices:
    """Resampling within each class leaves no member with one class only."""
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return np.concatenate([rng.choice(group, len(group)) for group in groups])
