"""The belief about one person: how likely each way of deciding is, and what each would mean."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from cuedrop.cues import Cases
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.encoding import Encoder, encode_cases
from cuedrop.learning.models.annotators.answers import Answers
from cuedrop.learning.models.annotators.bins import Bins
from cuedrop.learning.models.annotators.few_cues import FewCues, fit_few_cues
from cuedrop.learning.models.annotators.order import CueOrder, fit_order
from cuedrop.learning.models.annotators.weighted_sum import WeightedSum, fit_weighted_sum

# A habit is clear long before this many shown values, and the rest would only cost time.
_MOST_CELLS = 40_000
_FEWEST_KEPT = 200
_GUESSING_ODDS = 0.1
# To explain less than this share of the answers' entropy is no better than guessing.
_NEGLIGIBLE = 0.03


class Explanations(NamedTuple):
    """The probability of each way of deciding. They sum to 1."""

    one_cue: float
    few_cues: float
    weighted_sum: float
    guessing: float


@dataclass(frozen=True)
class Habit:
    """How one person decides. It does not depend on the order of their answers."""

    names: tuple[str, ...]
    """The attributes, in the order of every array here."""
    answers: int
    explanations: Explanations
    order: CueOrder
    few_cues: FewCues
    weighted_sum: WeightedSum
    swings: Floats
    """How far each attribute moves the weighted sum, as a standard deviation."""

    @property
    def by_cues(self) -> float:
        """Unless they guess, how far they go by the first cue shown, from 0 to 1."""
        one_cue, few_cues, weighted_sum, _ = self.explanations
        return (one_cue + few_cues / 2) / (one_cue + few_cues + weighted_sum + 1e-100)

    @property
    def slip(self) -> float:
        """If one cue decides, the share of their answers that go against it."""
        return self.order.slip

    @cached_property
    def reliance(self) -> Floats:
        """Each attribute's part in their answer to a whole row, averaged over the explanations.

        The parts sum to the probability that they are not guessing.
        """
        tiers = self.order.tiers
        below = tiers.cumsum(axis=0)
        claims = tiers / (below + 1e-12) + 1e-12
        top = np.diff(below.prod(axis=1), prepend=0)
        first = top @ (claims / claims.sum(axis=1, keepdims=True))
        parts = np.array([first, self.few_cues.gains, self.swings]) + 1e-12
        return np.asarray(np.array(self.explanations[:3]) / parts.sum(axis=1) @ parts)

    @property
    def cues(self) -> tuple[str, ...]:
        """The attributes by reliance; where that is next to none, as they would fall back."""
        places = np.lexsort((self.order.ranks.round(6), -self.reliance.round(2)))
        return tuple(self.names[place] for place in places)


class Judge:
    """Infers habits on one table."""

    def __init__(self, bins: Bins, encoder: Encoder) -> None:
        self.bins = bins
        self._spans = [encoder.spans[name] for name in bins.names]

    def habit(self, answers: Answers) -> Habit:
        count = len(answers)
        answers = answers.take(np.flatnonzero(answers.shown.any(axis=1)))
        cells = max(int(answers.shown.sum()), 1)
        answers = answers.thinned(max(_FEWEST_KEPT, len(answers) * _MOST_CELLS // cells))
        order, summed = fit_order(self.bins, answers), fit_weighted_sum(answers)
        few = fit_few_cues(order, answers)
        stepped = order.log_scores.sum()
        one_cue = np.logaddexp(stepped, self._gradual_score(order, answers))
        scores = one_cue, stepped + few.log_odds, summed.log_score
        chances = Explanations(*softmax([*scores, _guessing_score(answers)]).tolist())
        parts = [answers.design[:, span] @ summed.theta[:, span].T for span in self._spans]
        swings = np.sqrt((np.square(parts)).sum(axis=(1, 2)) / max(len(answers), 1))
        return Habit(self.bins.names, count, chances, order, few, summed, swings)

    def _gradual_score(self, order: CueOrder, answers: Answers) -> float:
        """A weighted sum of the first cue alone is one cue too, whose cut is soft or lies within a
        bin. It pays for naming that cue.
        """
        shows_it = answers.shown[:, order.first]
        own = answers.take(np.flatnonzero(shows_it))
        design = np.column_stack([own.design[:, self._spans[order.first]], own.design[:, -1]])
        alone = fit_weighted_sum(replace(own, design=design)).log_score
        return float(alone + order.log_scores[~shows_it].sum() - np.log(len(self.bins)) / 2)


def infer_habit(cases: Cases, labels: Indices) -> Habit:
    """How the person who gave `labels` decides, where the cases are all there is of the table."""
    bins = Bins(cases.specs, list(cases.values.T), np.arange(len(cases)))
    encoder, features = encode_cases(cases)
    design = np.column_stack([features, np.ones(len(cases))])
    classes = max(int(labels.max()) + 1, 2)
    return Judge(bins, encoder).habit(Answers(bins.sample, cases.shown, design, labels, classes))


def _guessing_score(answers: Answers) -> float:
    """Answers at fixed rates. The other explanations can mimic that, and each has two settings
    that were fitted to all the answers, so they pay log(answers) as in Schwarz's criterion.
    """
    counts = np.bincount(answers.labels)
    others = (counts[answers.labels] - 0.5) / (len(answers) - 1 + answers.class_count / 2)
    score = (1 - _NEGLIGIBLE) * np.log(others).sum()
    return float(score + np.log(_GUESSING_ODDS * (len(answers) + 1)))
