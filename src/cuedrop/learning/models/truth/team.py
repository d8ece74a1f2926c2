"""How far each annotator is trusted: by their habit, the others' opinions and the outcomes."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.habit import Habit
from cuedrop.learning.models.truth.additive import Additive

_ROUNDS = 3
_LEAST_TRUST = 1e-3


@dataclass
class Member:
    habit: Habit
    opinion: Floats
    in_line: float = 1.0
    """The chance that they do not swap the classes."""

    @property
    def trust(self) -> float:
        return max(self.in_line * (1 - self.habit.explanations.guessing), _LEAST_TRUST)

    @property
    def told(self) -> float:
        """In answers."""
        return self.habit.answers + prior.STATEMENT_WORTH * bool(self.habit.statement)

    @property
    def precision(self) -> float:
        """That of their opinion as a message about the truth."""
        return self.shown + self.trust * (_told(self.told) - _told(self.habit.answers))

    @property
    def shown(self) -> float:
        """The part of the precision that comes from answers."""
        worth = 1 + (prior.SUM_WORTH - 1) * self.habit.explanations.weighted_sum
        return self.trust * worth * _told(self.habit.answers)


def find_swaps(team: Collection[Member], model: Additive, design: Matrix, labels: Indices) -> None:
    """Set each `in_line`, by how they rank the known rows, and the sample beside the others.

    Only answers can speak against someone: a statement may be a slip of the hand.
    """
    marks = standardised(np.eye(model.class_count)[:, labels]) if len(labels) else None
    views, log_odds = {}, {}
    for member in team:
        views[id(member)] = standardised(model.logits(member.opinion))
        # The likelihood of the outcomes if they are as valid as usual, against the other way round.
        fit = 0 if marks is None else np.vdot(marks, (design @ member.opinion.T).T) / len(marks)
        log_odds[id(member)] = 2 * prior.VALIDITY * fit
        member.in_line = float(expit(prior.GOOD_FAITH + log_odds[id(member)]))
    total = np.sum([one.shown * views[id(one)] for one in team], axis=0)
    others = sum(one.shown for one in team)
    # The quietest first, so that of two who contradict each other one is left standing.
    for member in sorted(team, key=lambda one: one.shown) * _ROUNDS * (len(team) > 1):
        view = views[id(member)]
        total, others = total - member.shown * view, others - member.shown
        heard = _told(3 * prior.HALF_TOLD * max(others, 0)) * _told(5 * member.told)
        agreement = prior.AGREEMENT * float(np.mean(view * standardised(total)))
        by_team = (1 - heard) * prior.GOOD_FAITH + heard * agreement
        member.in_line = float(expit(by_team + log_odds[id(member)]))
        total, others = total + member.shown * view, others + member.shown


def standardised(scores: Floats) -> Floats:
    """(classes, rows) scores, centred both ways and with a mean square of 1, or else all 0."""
    centred = scores - scores.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.sqrt(np.mean(centred**2)) + 1e-9))


def _told(count: float) -> float:
    return count / (count + prior.HALF_TOLD)
