"""Annotators who spoil the answers of another."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cuedrop.cues import Codes
from cuedrop.errors import CuedropError
from cuedrop.simulation.annotators.heuristics import Tuned
from cuedrop.simulation.annotators.protocol import (
    SEE_MORE,
    Annotator,
    Answerer,
    Person,
    attributes_of,
)
from cuedrop.tables import Table


@dataclass(frozen=True, kw_only=True)
class Sloppy:
    """Another annotator, by default `tuned`, with a share of the answers flipped to another class.

    The flips are drawn once, for each row, so they do not depend on the order of the questions.
    """

    flips: float = 0.15
    base: Annotator = field(default_factory=Tuned)

    def __post_init__(self) -> None:
        if not 0 <= self.flips <= 1:
            raise CuedropError(f"flips is a share between 0 and 1, such as 0.15, not {self.flips}.")

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        classes = int(labels.max(initial=1)) + 1
        flipped = rng.random(len(pool)) < self.flips
        careful = self.base.fit(pool, labels, rng)
        shifts: list[int] = (flipped * rng.integers(1, classes, len(pool))).tolist()

        def answer(shown: Mapping[str, object], row: int) -> int:
            meant = careful(shown, row)
            return meant if meant == SEE_MORE else (meant + shifts[row]) % classes

        return Person(answer, careful.cues) if isinstance(careful, Person) else answer


@dataclass(frozen=True)
class Wary:
    """Like `Sloppy`, but gives the first class with a chance of half the share that is hidden."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        meant, lots = Sloppy().fit(pool, labels, rng), rng.random(len(pool))
        names = {column.name for column in attributes_of(pool)}

        def answer(shown: Mapping[str, object], row: int) -> int:
            hidden_share = len(names.difference(shown)) / len(names)
            return 0 if lots[row] < hidden_share / 2 else meant(shown, row)

        return answer


@dataclass(frozen=True)
class Swapper:
    """Like `Tuned`, but has mixed the classes up, and always gives the next one."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        classes, meant = int(labels.max()) + 1, Tuned().fit(pool, labels, rng)
        cues = {name: (votes + 1) % classes for name, votes in meant.cues.items()}
        return Person(lambda shown, row: (meant(shown, row) + 1) % classes, cues)
