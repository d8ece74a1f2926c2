"""The belief about one person: how likely each way of deciding is, and what each would mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cuedrop.learning.arrays import Floats, Matrix
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.few_cues import FewCues
from cuedrop.learning.models.habits.order import CueOrder
from cuedrop.learning.models.habits.veto import find_veto
from cuedrop.learning.models.pointing import Pointers


class Explanations(NamedTuple):
    """The probability of each way of deciding. They sum to 1."""

    one_cue: float
    few_cues: float
    weighted_sum: float
    guessing: float


@dataclass(frozen=True, eq=False)
class Habit:
    """How one person decides. It does not depend on the order of their answers."""

    answers: int
    explanations: Explanations
    order: CueOrder
    few_cues: FewCues
    swings: Floats
    """How far each attribute moves the weighted sum, as a standard deviation."""
    by_sum: Floats
    """The chance that it gives to each of `order.answers`."""
    design: Matrix
    """The rows of `order.answers` as they were seen. Of a long history they are a sample."""
    statement: Pointers
    """What they say that they go by."""

    @property
    def names(self) -> tuple[str, ...]:
        """The attributes, in the order of every array here."""
        return self.order.bins.names

    @cached_property
    def by_cues(self) -> float:
        """Unless they guess, how far they are taken to go by the first cue shown, from 0 to 1."""
        one_cue, few_cues, weighted_sum, _ = self.explanations
        cues, sums = one_cue + few_cues / 2, weighted_sum + few_cues / 2
        return cues / (cues + (1 + prior.EARLY_DOUBT / max(self.answers, 1)) * sums + 1e-100)

    @property
    def slip(self) -> float:
        """If one cue decides, the share of their answers that go against it."""
        return self.order.slip

    @cached_property
    def reliance(self) -> Floats:
        """Each attribute's part in their answer to a whole row, averaged over the explanations.

        The parts sum to the probability that they are not guessing.
        """
        tiers = self.order.tiers
        below = tiers.cumsum(axis=0)
        claims = tiers / (below + 1e-12) + 1e-12
        top = np.diff(below.prod(axis=1), prepend=0)
        first = top @ (claims / claims.sum(axis=1, keepdims=True))
        parts = np.array([first, self.few_cues.gains, self.swings]) + 1e-12
        return np.asarray(np.array(self.explanations[:3]) / parts.sum(axis=1) @ parts)

    @cached_property
    def veto(self) -> int | None:
        """The place of an attribute of which some values settle their answer alone, if any."""
        return find_veto(self.order, self.by_sum)

    @property
    def cues(self) -> tuple[str, ...]:
        """The attributes by reliance; where that is next to none, as they would fall back."""
        reliance = self.reliance.round(2) * (self.reliance > self.reliance.max() / 50)
        places = np.lexsort((self.order.ranks.round(6), -reliance))
        return tuple(self.names[place] for place in places)
