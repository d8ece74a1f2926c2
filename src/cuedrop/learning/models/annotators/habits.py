"""Each annotator's habit, kept for as long as the answers behind it stand."""

from typing import NamedTuple

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.models.annotators.answers import Answers
from cuedrop.learning.models.annotators.bins import Bins
from cuedrop.learning.models.annotators.habit import Habit, Judge
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.pool import Pool

SAMPLE_ROWS = 1000
# Masks follow the latest answers, so that a change of habit shows.
_MEMORY = 340
# The habit that masks follow is inferred anew after a quarter more answers, within these bounds.
_SHORTEST_STEP, _LONGEST_STEP = 6, 100


class RecentHabit(NamedTuple):
    habit: Habit
    shown_since: Flags
    """(answers, attributes): the masks of the answers that came too late to count in it."""


def judge_of(pool: Pool) -> Judge:
    visible = pool.visibility.visible
    specs, numbers = [one.spec for one in visible], [one.numbers for one in visible]
    return Judge(Bins(specs, numbers, pool.reference_rows[:SAMPLE_ROWS]), pool.encoder)


def sample_of(pool: Pool) -> Floats:
    """The rows of the judge's `bins.sample`, encoded, then the intercept's 1."""
    features = pool.features[pool.reference_rows[:SAMPLE_ROWS]]
    return np.column_stack([features, np.ones(len(features))])


class Habits:
    def __init__(self, class_count: int) -> None:
        self._class_count = class_count
        self._known: dict[tuple[str | None, bool], tuple[list[bytes], Habit]] = {}

    def of(self, annotator: str | None, seen: Observations) -> Habit:
        return self._habit((annotator, False), seen, seen.of(annotator))

    def recent(self, annotator: str | None, seen: Observations) -> RecentHabit:
        """Cheap enough for every turn. The counts at which it is renewed are fixed, so a restored
        learner has the same one.
        """
        places = seen.of(annotator)
        count = 0
        while (later := count + min(max(count // 4, _SHORTEST_STEP), _LONGEST_STEP)) <= len(places):
            count = later
        habit = self._habit((annotator, True), seen, places[max(count - _MEMORY, 0) : count])
        return RecentHabit(habit, seen.shown[places[count:]])

    def _habit(self, key: tuple[str | None, bool], seen: Observations, places: Indices) -> Habit:
        rows, shown, labels = seen.rows[places], seen.shown[places], seen.labels[places]
        content = [rows.tobytes(), shown.tobytes(), labels.tobytes()]
        if key not in self._known or self._known[key][0] != content:
            judge = seen.pool.cached(judge_of)
            design = seen.design[places]
            answers = Answers(judge.bins.of(rows), shown, design, labels, self._class_count)
            self._known[key] = content, judge.habit(answers)
        return self._known[key][1]
