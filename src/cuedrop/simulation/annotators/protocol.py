"""What a simulated annotator must do."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from cuedrop.cues import Codes, Cue
from cuedrop.errors import CuedropError
from cuedrop.tables import Column, Table

Answerer = Callable[[Mapping[str, object], int], int]
"""(query.shown, query.row) -> a class code. The row is for `truth` and for seeded noise only."""

SEE_MORE = -1
"""In place of a class code: the row is then revealed, and put again."""

Votes = Mapping[str, Codes]
"""By attribute, the first cue first: the class that the cue gives to each row of the pool."""


@dataclass(frozen=True)
class Person:
    """An `Answerer` who knows which cues they go by, and so can be interviewed."""

    answer: Answerer
    cues: Votes

    def __call__(self, shown: Mapping[str, object], row: int) -> int:
        return self.answer(shown, row)


def votes_of(cues: Iterable[Cue], pool: Table) -> Votes:
    columns = attributes_of(pool)
    return {columns[cue.column].name: cue.says(columns[cue.column].numbers) for cue in cues}


@runtime_checkable
class Annotator(Protocol):
    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        """Study the pool, which lacks the target, and its class codes (of two, 1 is positive)."""


def attributes_of(pool: Table) -> list[Column]:
    columns = [column for column in pool.columns if column.has_numbers]
    if not columns:
        raise CuedropError(
            "The table has no attribute for an annotator to go by. "
            "Add a column of numbers, categories or dates."
        )
    return columns
