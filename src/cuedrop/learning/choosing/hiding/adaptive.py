"""Take their favourite cues from those who go by one, and leave the others alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from cuedrop.learning.arrays import Indices
from cuedrop.learning.choosing.hiding.answerable import draw_masks, promise
from cuedrop.learning.choosing.hiding.protocol import Case, Mask
from cuedrop.learning.choosing.hiding.rotate import check_share
from cuedrop.learning.choosing.hiding.turn import Turn
from cuedrop.learning.choosing.samplers.uncertainty import Uncertainty
from cuedrop.learning.models.habits.habits import RecentHabit
from cuedrop.learning.record.question import Reason

_ROWS_WEIGHED, _ROWS_DRAWN = 6, 12
# Until then no habit is sure enough to choose a row by, and many rows are whole anyway.
_FEWEST_TO_GO_BY = 25
_VETO_HIDDEN = 0.6


@dataclass(frozen=True)
class Adaptive:
    """Mask rows as often as the annotator is believed to go by the first cue that they see.

    A mask hides their first cue and shows a `share` of the attributes, or as many more as it takes
    to show one that they use. A share of the rows, `checks`, always stays whole.
    """

    share: float = 0.3
    checks: float = 0.125
    trains_on_shown = True

    def __post_init__(self) -> None:
        check_share("share", self.share)
        check_share("checks", self.checks)

    def choose(self, turn: Turn, count: int) -> list[tuple[int, Mask]]:
        """Under uncertainty sampling, the belief has a say in the row as well as in its mask."""
        has_a_say = isinstance(turn.sampler, Uncertainty)
        is_single = has_a_say and count == 1 and turn.has_model
        best = turn.ranked_rows(_ROWS_WEIGHED) if is_single else turn.best_rows(count)
        rows, chosen = best[:count], []
        for place, row in enumerate(rows):
            case = turn.case(row, place)
            is_check, rows[place], mask = self._question(case, best[count:])
            if is_check and has_a_say:
                rows[place] = _least_settled(case, turn.situation.open_rows, rows)
            chosen.append((rows[place], mask))
        return chosen

    def hide(self, case: Case) -> Mask:
        return self._question(case, [])[2]

    def _question(self, case: Case, other_rows: Sequence[int]) -> tuple[bool, int, Mask]:
        """Whether it is a check, its row and its mask."""
        recent = case.belief.recent(case.annotator)
        habit, draw = recent.habit, case.rng.random()
        checks = self.checks * (habit.answers >= _FEWEST_TO_GO_BY)
        if draw < checks:
            why = f"this row checks how {case.names[habit.order.first]} is used"
            return True, case.row, _whole(why)
        chance = habit.by_cues * (1 - habit.explanations.guessing)
        if habit.answers and draw < checks + (1 - checks) * chance:
            return False, *self._without_the_first_cue(case, recent, other_rows)
        if habit.veto is not None and case.rng.random() < _VETO_HIDDEN:
            return False, case.row, _without_the_veto(case, recent, habit.veto)
        why = f"the chance that one cue decides is {habit.explanations.one_cue:.0%}"
        return False, case.row, _whole(why)

    def _without_the_first_cue(
        self, case: Case, recent: RecentHabit, other_rows: Sequence[int]
    ) -> tuple[int, Mask]:
        order = recent.habit.order
        cue = case.names[order.first]
        if not case.hideable[order.first] or len(case.names) == 1:
            return case.row, _whole(f"{cue} decides, and must be shown")
        if not len(masks := draw_masks(case, recent, self.share)):
            return case.row, _whole(f"{cue} decides, and this row has no other cue that is used")
        rows = np.array(
            [case.row, *(other_rows if recent.habit.answers >= _FEWEST_TO_GO_BY else ())]
        )
        mask, row = divmod(int(promise(order, masks, rows).round(9).argmax()), len(rows))
        hidden = tuple(compress(case.names, (~masks[mask]).tolist()))
        others = f"{len(hidden) - 1} of the other {len(case.names) - 1} attributes"
        why = f"The answers follow {cue}, so it is hidden, with {others}."
        return int(rows[row]), Mask(hidden, Reason(why))


def _without_the_veto(case: Case, recent: RecentHabit, veto: int) -> Mask:
    """Where it applies, the answer says nothing of the other attributes."""
    cue, others = case.names[veto], np.delete(recent.habit.order.used * case.known, veto)
    if not case.hideable[veto] or others.sum() < 1:
        return _whole(f"{cue} can settle the answer alone, and must be shown")
    return Mask((cue,), Reason(f"Some values of {cue} settle the answer alone, so it is hidden."))


def _least_settled(case: Case, open_rows: Indices, taken: Collection[int]) -> int:
    """Of a few random rows, the one about which the first cue's vote is most in doubt.

    Uncertainty sampling stays at the one boundary that it has found, and would never meet the far
    side of a band.
    """
    order = case.belief.recent(case.annotator).habit.order
    drawn = open_rows[case.rng.integers(len(open_rows), size=_ROWS_DRAWN)].tolist()
    rows = np.array([*(row for row in drawn if row not in taken), case.row])
    votes = order.votes[order.bins.of(rows)[:, order.first]]
    return int(rows[votes.max(axis=1).round(6).argmin()])


def _whole(why: str) -> Mask:
    return Mask(reason=Reason(f"Nothing is hidden: {why}."))
