"""Take their favourite cues from those who go by one, and leave the others alone."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.choosing.hiding.protocol import Case, Mask
from cuedrop.learning.choosing.hiding.rotate import check_share
from cuedrop.learning.choosing.hiding.turn import Turn
from cuedrop.learning.choosing.samplers.uncertainty import Uncertainty
from cuedrop.learning.models.habits.habits import RecentHabit
from cuedrop.learning.record.question import Reason

_CANDIDATES = 12
# Until then no habit is sure, so that many rows are whole anyway.
_FEWEST_TO_CHECK = 25
# Beside cues that disagree, a mask is worth this much for showing values that are clear cases.
_CLARITY = 0.25


@dataclass(frozen=True)
class Adaptive:
    """Mask rows as often as the annotator is believed to go by the first cue that they see.

    A mask hides their first cue and shows about a `share` of the attributes, those that have
    decided least. A share of the rows, `checks`, stays whole however sure the belief is.
    """

    share: float = 0.3
    checks: float = 0.125
    trains_on_shown = True

    def __post_init__(self) -> None:
        check_share("share", self.share)
        check_share("checks", self.checks)

    def choose(self, turn: Turn, count: int) -> list[tuple[int, Mask]]:
        """Uncertainty sampling stays at the one boundary that it has found, and would never meet
        the far side of a band. So a check asks where the first cue's rule is least settled.
        """
        rows, chosen = turn.best_rows(count), []
        for place, row in enumerate(rows):
            case = turn.case(row, place)
            is_check, mask = self._mask(case)
            if is_check and isinstance(turn.sampler, Uncertainty):
                rows[place] = _least_settled(case, turn.situation.open_rows, rows)
            chosen.append((rows[place], mask))
        return chosen

    def hide(self, case: Case) -> Mask:
        return self._mask(case)[1]

    def _mask(self, case: Case) -> tuple[bool, Mask]:
        """Whether the row is a check, and its mask."""
        recent = case.belief.recent(case.annotator)
        habit, draw = recent.habit, case.rng.random()
        checks = self.checks * (habit.answers >= _FEWEST_TO_CHECK)
        if draw < checks:
            return True, _whole(f"this row checks how {case.names[habit.order.first]} is used")
        chance = habit.by_cues * (1 - habit.explanations.guessing)
        if not habit.answers or draw >= checks + (1 - checks) * chance:
            one_cue = habit.explanations.one_cue
            return False, _whole(f"the chance that one cue decides is {one_cue:.0%}")
        return False, self._without_the_first_cue(case, recent)

    def _without_the_first_cue(self, case: Case, recent: RecentHabit) -> Mask:
        first = recent.habit.order.first
        cue = case.names[first]
        if not case.hideable[first] or len(case.names) == 1:
            return _whole(f"{cue} decides, and must be shown")
        masks = self._candidates(case, recent, first)
        if not len(masks):
            return _whole("this row has too many gaps")
        shown = masks[_promise(case, recent, masks).argmax()]
        hidden = tuple(compress(case.names, (~shown).tolist()))
        others = f"{len(hidden) - 1} of the other {len(shown) - 1} attributes"
        return Mask(hidden, Reason(f"The answers follow {cue}, so it is hidden, with {others}."))

    def _candidates(self, case: Case, recent: RecentHabit, first: int) -> Flags:
        """(masks, attributes), true where shown. Each hides the first cue, and shows a value."""
        order, width = recent.habit.order, len(case.names)
        since = recent.shown_since
        decided = order.decided + order.pulls * (1 / (since @ order.pulls + 1e-12) @ since)
        # A cue that seems unused is shown less, since the answers to it would be guesses.
        need = (order.used + 0.02) / (1 + decided) ** 2
        need *= (case.known & (order.bins.used > 1)) + 1e-200
        need[first] = 0
        lots = need / case.rng.standard_exponential((_CANDIDATES, width))
        count = int(min(max(2, self.share * width), width - 1) + case.rng.random())
        masks: Flags = (lots >= np.sort(lots)[:, -count, None]) | ~case.hideable
        return np.asarray(masks[masks @ case.known])


def _promise(case: Case, recent: RecentHabit, masks: Flags) -> Floats:
    """How much an answer under each mask would reveal: most where it is hardest to foretell."""
    order = recent.habit.order
    cells = order.bins.of(slice(case.row, case.row + 1))[0]
    chances = masks * order.pulls
    chances /= chances.sum(axis=1, keepdims=True)
    foretold = ((chances @ order.votes[cells]) ** 2).sum(axis=1)
    return np.asarray(_CLARITY * chances @ order.bins.clarity[cells] - foretold)


def _least_settled(case: Case, open_rows: Indices, taken: Collection[int]) -> int:
    """Of a few random rows, the one about which the first cue's vote is most in doubt."""
    order = case.belief.recent(case.annotator).habit.order
    drawn = open_rows[case.rng.integers(len(open_rows), size=_CANDIDATES)].tolist()
    rows = np.array([*(row for row in drawn if row not in taken), case.row])
    votes = order.votes[order.bins.of(rows)[:, order.first]]
    return int(rows[votes.max(axis=1).round(6).argmin()])


def _whole(why: str) -> Mask:
    return Mask(reason=Reason(f"Nothing is hidden: {why}."))
