"""What the learner's belief about a person comes to: one cue or several, and which."""

from typing import NamedTuple

import numpy as np

from cuedrop.audit.findings import Verdict
from cuedrop.audit.ranking import Ranked, ordered_cues, sharpened, weighed_cues
from cuedrop.cues import Cases, Codes, votes_of
from cuedrop.learning.models.annotators.habit import Habit, infer_habit

_FEWEST_OF_A_CLASS = 4
_SURE_ENOUGH = 0.8
# No model of a person is exact, so no more than this is claimed.
_MOST_CONFIDENCE = 0.99
# On rows that active learning chose, a weighted sum can seem to predict even a coin.
_MOST_GUESSING, _MOST_GUESSING_FOR_A_SUM = 0.2, 0.002
# A sum is one cue if one attribute gives this share of its variance.
_ONE_SIDED = 0.85
# A rule that matches this share of the answers leaves nothing for other cues to explain.
_NEARLY_ALL = 0.995


class Conclusion(NamedTuple):
    verdict: Verdict
    confidence: float | None
    cues: list[Ranked]


def conclude(cases: Cases, labels: Codes) -> Conclusion:
    habit = infer_habit(sharpened(cases, labels), labels)
    cues = ordered_cues(habit, cases, labels)
    is_a_sum = habit.explanations.weighted_sum > 0.5
    most_guessing = _MOST_GUESSING_FOR_A_SUM if is_a_sum else _MOST_GUESSING
    if not cues or habit.explanations.guessing > most_guessing:
        return Conclusion("unclear", None, [])
    if not is_a_sum and habit.order.used[cues[0].cue.column] < _SURE_ENOUGH:
        return Conclusion("unclear", None, [])  # an order in which no cue is used is a guess too
    one, several = _chances(habit, cues[0], cases, labels)
    classes = np.count_nonzero(np.bincount(labels) >= _FEWEST_OF_A_CLASS)
    if max(one, several) < _SURE_ENOUGH or classes < 2:
        return Conclusion("unclear", None, cues)
    if one > several:
        return Conclusion("one-cue", min(one, _MOST_CONFIDENCE), cues)
    cues = weighed_cues(habit, cases, labels) or cues
    return Conclusion("several-cues", min(several, _MOST_CONFIDENCE), cues)


def _chances(habit: Habit, first: Ranked, cases: Cases, labels: Codes) -> tuple[float, float]:
    """The chance of one cue, and of several. A sum or a tree that only mimics one cue is that."""
    one, few, summed, _ = habit.explanations
    matches = votes_of(first.cue, cases) == labels
    if matches[first.rows].mean() >= _NEARLY_ALL:
        return one + few + summed, 0
    variances = habit.swings**2
    if variances.max() >= _ONE_SIDED * variances.sum():
        return one + summed, few
    return one, few + summed
