"""Rotate the attributes for those who lean on one cue, and leave the others alone."""

from dataclasses import dataclass

from cuedrop.learning.hiding.protocol import Case, Mask
from cuedrop.learning.hiding.rotate import Rotate
from cuedrop.learning.hiding.shortcuts import Leanings
from cuedrop.learning.query import Reason


@dataclass(frozen=True)
class Adaptive:
    share: float = 0.35
    threshold: float = 1.0
    checks: float = 0.125
    trains_on_shown = True

    def hide(self, case: Case) -> Mask:
        leaning = case.pool.aid(Leanings).of(case.annotator, case.answers)
        if leaning.log_odds < self.threshold or case.rng.random() < self.checks:
            return Mask(reason=Reason(leaning.attribute))
        return Mask(Rotate(self.share).hide(case).hidden, Reason(leaning.attribute))
