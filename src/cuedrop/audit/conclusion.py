"""What the belief about a person comes to: one cue or several, and which."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cuedrop.audit.findings import OF_SEVERAL_CUES, Fit, Model, Verdict
from cuedrop.audit.ranking import Ranked, ordered_cues, weighed_cues
from cuedrop.cues import Cases, Codes
from cuedrop.learning.models.habits.habit import Habit

_FEWEST_OF_A_CLASS = 4
_SURE_ENOUGH = 0.8
# No model of a person is exact, so no more than this is claimed.
_MOST_CONFIDENCE = 0.99


class Conclusion(NamedTuple):
    verdict: Verdict
    confidence: float | None
    cues: list[Ranked]


def conclude(habit: Habit, fits: Mapping[Model, Fit], cases: Cases, labels: Codes) -> Conclusion:
    """A tree or a sum that predicts the answers no better than one cue only mimics that cue."""
    one, few, summed, guessing = habit.explanations
    cues, several = ordered_cues(habit.order, cases, labels), few + summed
    best = max(OF_SEVERAL_CUES, key=lambda model: fits[model].value)
    if fits[best].value <= fits["one-cue"].value:
        one, several = one + several, 0
    elif fits["one-cue"].high < fits["guess"].value < fits[best].value:
        one, several = 0, one + several  # They may combine several words of one attribute.
    if not cues or guessing > 1 - _SURE_ENOUGH:
        return Conclusion("unclear", None, [])
    if one > several and habit.order.used[cues[0].cue.column] < _SURE_ENOUGH:
        return Conclusion("unclear", None, [])  # An order in which no cue is used is a guess too.
    classes = np.count_nonzero(np.bincount(labels) >= _FEWEST_OF_A_CLASS)
    if max(one, several) < _SURE_ENOUGH or classes < 2:
        return Conclusion("unclear", None, cues)
    if one > several:
        return Conclusion("one-cue", min(one, _MOST_CONFIDENCE), cues)
    cues = weighed_cues(habit, cases, labels) or cues
    return Conclusion("several-cues", min(several, _MOST_CONFIDENCE), cues)
