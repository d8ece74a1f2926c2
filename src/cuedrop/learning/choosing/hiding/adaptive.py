"""Take their favourite cues from those who go by one, and leave the others alone."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from cuedrop.learning.arrays import Flags, Floats
from cuedrop.learning.choosing.hiding.protocol import Case, Mask
from cuedrop.learning.choosing.hiding.rotate import check_share
from cuedrop.learning.models.annotators.habits import RecentHabit
from cuedrop.learning.record.question import Reason

_CANDIDATES = 12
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

    def hide(self, case: Case) -> Mask:
        recent = case.belief.recent(case.annotator)
        habit, draw = recent.habit, case.rng.random()
        chance = habit.by_cues * (1 - habit.explanations.guessing)
        if not habit.answers or draw >= chance:
            return _whole(f"the chance that one cue decides is {habit.explanations.one_cue:.0%}")
        first = habit.order.first
        cue = case.names[first]
        if not case.hideable[first] or len(case.names) == 1:
            return _whole(f"{cue} decides, and must be shown")
        if draw < chance * self.checks:
            return _whole(f"this row checks that {cue} still decides")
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
        chances = recent.shown_since * order.pulls
        decided = order.decided + (chances / (chances.sum(axis=1, keepdims=True) + 1e-12)).sum(
            axis=0
        )
        # A cue that seems unused is shown less, since the answers to it would be guesses.
        need = np.log((order.used + 0.02) / (1 + decided) ** 2)
        telling = case.known & (order.bins.used > 1)
        lots = need + case.rng.gumbel(size=(_CANDIDATES, width)) - 1e3 * ~telling
        lots[:, first] = -np.inf
        count = int(min(max(2, self.share * width), width - 1) + case.rng.random())
        masks: Flags = (lots >= np.sort(lots, axis=1)[:, [-count]]) | ~case.hideable
        return np.asarray(masks[(masks & case.known).any(axis=1)])


def _promise(case: Case, recent: RecentHabit, masks: Flags) -> Floats:
    """How much an answer under each mask would reveal: most where it is hardest to foretell."""
    order = recent.habit.order
    cells = np.arange(len(case.names)), order.bins.of(np.array([case.row]))[0]
    chances = masks * order.pulls
    chances /= chances.sum(axis=1, keepdims=True)
    foretold = ((chances @ order.votes[cells]) ** 2).sum(axis=1)
    return np.asarray(_CLARITY * chances @ order.bins.clarity[cells] - foretold)


def _whole(why: str) -> Mask:
    return Mask(reason=Reason(f"Nothing is hidden: {why}."))
