"""How far each annotator is trusted: by their habit, the others' opinions and the outcomes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.annotators.habit import Habit
from cuedrop.learning.models.annotators.habits import Habits, sample_of
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.truth.outcomes import reach

# With this many answers or outcomes, half of what they can tell has been told.
_HALF_TOLD = 50
# What a weighted sum is worth beside an order of cues, and outcomes beside both.
_SUM_WORTH, _OUTCOME_WORTH = 3, 9
# In log odds that someone means the classes as the others do: at first, and with full agreement.
_GOOD_FAITH, _AGREEMENT = 4, 12
_ROUNDS = 3
_LEAST_TRUST = 1e-3


@dataclass
class Member:
    habit: Habit
    places: Indices
    """Of their answers among the observations."""
    sample: Floats
    in_line: float = 1.0
    """The chance that they do not swap the classes."""

    @property
    def trust(self) -> float:
        return max(self.in_line * (1 - self.habit.explanations.guessing), _LEAST_TRUST)

    @property
    def voice(self) -> float:
        """The weight of their opinion as a whole."""
        worth = 1 + (_SUM_WORTH - 1) * self.habit.explanations.weighted_sum
        return self.trust * worth * _told(len(self.places))

    @property
    def worth(self) -> float:
        """One of their answers, in outcomes."""
        return min(self.voice * _HALF_TOLD / len(self.places), self.trust / 2)

    @cached_property
    def tally(self) -> Floats:
        """(classes, sample rows): their cues' votes, each weighed by its place in their order.

        A person ranks their cues by how well they tell the truth, so the rank stands for that.
        """
        order = self.habit.order
        validity = (1 + order.ranks) ** -0.25 * (1 - order.ranks / (len(order.ranks) + 1))
        points = (order.votes - order.says[:, None]) * (validity * order.sureness**0.5)[
            :, None, None
        ]
        return standardised(points[np.arange(len(points)), order.bins.sample].sum(axis=1).T)

    @cached_property
    def view(self) -> Floats:
        """(classes, sample rows): how they score each row, whatever their habit."""
        summed, by_cues = self.habit.weighted_sum.theta @ self.sample.T, self.habit.by_cues
        return standardised(by_cues * self.tally + (1 - by_cues) * standardised(summed))


def gather(habits: Habits, seen: Observations, class_count: int) -> dict[str | None, Member]:
    """Everyone who has answered. Whoever scores the rows against the rest loses their trust."""
    sample = seen.pool.cached(sample_of)
    team = {
        name: Member(habits.of(name, seen), places, sample) for name, places in seen.by_annotator()
    }
    known = slice(seen.outcome_count)
    marks = np.eye(class_count)[:, seen.labels[known]]
    # One outcome of each class, as a learner is started with, is no check on anybody.
    checks = max(seen.outcome_count - class_count, 0)
    total = np.zeros((class_count, len(sample)))
    voices = _OUTCOME_WORTH * _told(checks) * (np.count_nonzero(marks.any(axis=1)) > 1)
    if voices and team:
        view = np.sum([one.voice * one.view for one in team.values()], axis=0)
        gram = sample.T @ sample + np.eye(sample.shape[1])
        voices *= reach(np.linalg.solve(gram, (view @ sample).T).T, seen.design[known], sample)
        directions = (marks - marks.mean(axis=1, keepdims=True)) @ seen.design[known]
        total = voices * standardised(directions @ sample.T)
    elif len(team) < 2:
        return team
    for member in team.values():
        total, voices = total + member.voice * member.view, voices + member.voice
    # The quietest first, so that of two who contradict each other one is left standing.
    for member in sorted(team.values(), key=lambda member: member.voice) * _ROUNDS:
        total, voices = total - member.voice * member.view, voices - member.voice
        agreement = float(np.mean(member.view * standardised(total)))
        heard = voices / (voices + 0.3) * _told(5 * len(member.places))
        member.in_line = float(expit(_GOOD_FAITH * (1 - heard) + _AGREEMENT * heard * agreement))
        total, voices = total + member.voice * member.view, voices + member.voice
    return team


def standardised(scores: Floats) -> Floats:
    """(classes, rows) scores, centred both ways and with a mean square of 1, or else all 0."""
    centred = scores - scores.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.sqrt(np.mean(centred**2)) + 1e-9))


def _told(count: int) -> float:
    return count / (count + _HALF_TOLD)
