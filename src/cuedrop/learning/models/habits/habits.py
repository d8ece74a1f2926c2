"""Each annotator's habit, kept for as long as the answers behind it stand."""

from functools import lru_cache
from typing import NamedTuple

from cuedrop.learning.arrays import Flags, Indices
from cuedrop.learning.models.habits.habit import Habit
from cuedrop.learning.models.habits.judge import Judge
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.pool import Pool

# Masks follow the latest answers, so that a change of habit shows.
_MEMORY = 300
# The habit that masks follow is inferred anew after half as many more answers, within these bounds.
_SHORTEST_STEP, _LONGEST_STEP = 6, 100


class RecentHabit(NamedTuple):
    habit: Habit
    shown_since: Flags
    """(answers, attributes): the masks of the answers that came too late to count in it."""


@lru_cache(1024)
def _last_renewal(answers: int) -> int:
    count = 0
    while (later := count + min(max(count // 2, _SHORTEST_STEP), _LONGEST_STEP)) <= answers:
        count = later
    return count


def judge_of(pool: Pool) -> Judge:
    columns, never_shown = pool.visibility.attributes, pool.visibility.never_shown
    return Judge(columns, pool.reference_rows, never_shown, pool.has_gaps)


class Habits:
    def __init__(self) -> None:
        self._known: dict[tuple[str | None, bool], tuple[object, Habit]] = {}
        self._checked: dict[tuple[str | None, bool], object] = {}

    def of(self, annotator: str | None, seen: Observations, classes: int) -> Habit:
        return self._habit((annotator, False), seen, seen.of(annotator), classes)

    def recent(self, annotator: str | None, seen: Observations, classes: int) -> RecentHabit:
        """Cheap enough for every turn. The counts at which it is renewed are fixed, so a restored
        learner has the same one.
        """
        places = seen.of(annotator)
        count = _last_renewal(len(places))
        habit = self._habit(
            (annotator, True), seen, places[max(count - _MEMORY, 0) : count], classes
        )
        return RecentHabit(habit, seen.shown[places[count:]])

    def _habit(
        self, key: tuple[str | None, bool], seen: Observations, places: Indices, classes: int
    ) -> Habit:
        hints = seen.hints_of(key[0])
        if self._checked.get(key) == (stand := (seen.rewrites, hints, len(places), *places[-1:])):
            return self._known[key][1]
        rows, shown, labels = seen.rows[places], seen.shown[places], seen.labels[places]
        content = rows.tobytes(), shown.tobytes(), labels.tobytes(), hints
        if key not in self._known or self._known[key][0] != content:
            habit = seen.pool.shared(judge_of).habit(rows, shown, labels, classes, hints)
            self._known[key] = content, habit
        self._checked[key] = stand
        return self._known[key][1]
