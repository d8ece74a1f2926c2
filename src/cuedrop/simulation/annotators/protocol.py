"""What a simulated annotator must do."""

from collections.abc import Callable, Mapping
from typing import Protocol, runtime_checkable

import numpy as np

from cuedrop.cues import Codes
from cuedrop.errors import CuedropError
from cuedrop.tables import Column, Table

Answerer = Callable[[Mapping[str, object], int], int]
"""(query.shown, query.row) -> a class code. The row is for `truth` and for seeded noise only."""

SEE_MORE = -1
"""In place of a class code: the row is then revealed, and put again."""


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
