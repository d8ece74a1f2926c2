"""The annotator who slips."""

from dataclasses import dataclass, field

import numpy as np

from cuedrop.cues import Codes
from cuedrop.errors import CuedropError
from cuedrop.simulation.annotators.heuristics import Tuned
from cuedrop.simulation.annotators.protocol import Annotator, Answerer, require_two_classes
from cuedrop.tables import Table


@dataclass(frozen=True, kw_only=True)
class Sloppy:
    """Another annotator, by default `tuned`, with a share of the answers flipped.

    The flips are drawn once, for each row, so they do not depend on the order of the questions.
    """

    flips: float = 0.15
    base: Annotator = field(default_factory=Tuned)

    def __post_init__(self) -> None:
        if not 0 <= self.flips <= 1:
            raise CuedropError(f"flips is a share between 0 and 1, such as 0.15, not {self.flips}.")

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        require_two_classes(labels)
        flipped: list[bool] = (rng.random(len(pool)) < self.flips).tolist()
        careful = self.base.fit(pool, labels, rng)
        return lambda shown, row: careful(shown, row) ^ flipped[row]
