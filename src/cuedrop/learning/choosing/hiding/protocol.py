"""What a hiding policy is given, and what it must give back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from cuedrop.learning.arrays import Flags, Floats
from cuedrop.learning.choosing.hiding.distances import NormalScores
from cuedrop.learning.models.belief import Belief
from cuedrop.learning.pool import Pool
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.learning.record.question import Reason
from cuedrop.learning.record.record import Record


@dataclass
class Case:
    """A row that is about to be shown to an annotator. Arrays follow the order of `names`."""

    pool: Pool
    row: int
    annotator: str | None
    query_id: int
    answers: Sequence[Record]
    """This annotator's answered queries, oldest first."""
    belief: Belief
    """What the model makes of each annotator, and of the truth."""

    @property
    def names(self) -> tuple[str, ...]:
        """The attributes that the annotator would see if nothing were hidden."""
        return self.pool.visibility.visible_names

    @property
    def hideable(self) -> Flags:
        """False for the attributes that are always shown."""
        return self.pool.visibility.hideable

    @cached_property
    def known(self) -> Flags:
        """False where this row has a gap. A mask must show a value that is none."""
        return ~np.isnan([column.numbers.item(self.row) for column in self.pool.visibility.visible])

    @cached_property
    def distances(self) -> Floats:
        """Signed distances from the medians, as normal scores; NaN where there is none."""
        return self.pool.cached(NormalScores).of(self.row)

    @cached_property
    def rng(self) -> np.random.Generator:
        return keyed_rng(self.pool.seed, Purpose.MASK, self.query_id)


@dataclass(frozen=True)
class Mask:
    hidden: tuple[str, ...] = ()
    reason: Reason = field(default_factory=Reason)


@runtime_checkable
class HidingPolicy(Protocol):
    @property
    def trains_on_shown(self) -> bool:
        """True to train on rows as they were shown, with hidden values guessed from the rest."""

    def hide(self, case: Case) -> Mask:
        """Choose among the hideable attributes, and leave at least one attribute shown."""
