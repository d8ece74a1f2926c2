"""Scores broken down by a protected column."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.evaluation import ClassScores, Estimate, evaluate
from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.tables import Column

_MOST_LEVELS = 12
_RANGES = 4


@dataclass(frozen=True)
class Group:
    """The held-out rows that share a value, or a range of values, in a protected column."""

    name: str
    rows: int
    scores: Mapping[str, Estimate | None]
    commonest_accuracy: float
    """The accuracy of always answering this group's own commonest class."""
    classes: Mapping[str, ClassScores]


def score_groups(
    column: Column,
    chances: Floats,
    truth: Indices,
    cases: Indices,
    costs: Floats,
    classes: Sequence[str],
) -> tuple[Group, ...]:
    """`column` holds the same rows as `chances` and `truth`. Each is in exactly one group."""
    gaps = np.isnan(column.numbers)
    is_measured = column.kind in ("number", "date")
    parts = _ranges(column, ~gaps) if is_measured else _levels(column, ~gaps)
    groups = []
    for name, rows in [*parts, ("(blank)", gaps)]:
        if rows.any():
            card = evaluate(chances[rows], truth[rows], costs=costs, cases=cases[rows])
            by_class = dict(zip(classes, card.classes, strict=True))
            commonest = max(one.rows for one in card.classes) / card.rows
            groups.append(Group(name, card.rows, card.scores, commonest, by_class))
    return tuple(groups)


def _ranges(column: Column, filled: Flags) -> Iterator[tuple[str, Flags]]:
    """Quarters of the rows; or each value by itself, where a few numbers are codes."""
    numbers = column.numbers
    tops = np.unique(numbers[filled])
    if len(tops) > _MOST_LEVELS:
        tops = np.quantile(numbers[filled], np.linspace(0, 1, _RANGES + 1)[1:], method="lower")
    places = np.searchsorted(tops, numbers)
    for place in np.unique(places[filled]):
        rows = np.flatnonzero(places == place)
        ends = int(rows[numbers[rows].argmin()]), int(rows[numbers[rows].argmax()])
        yield " to ".join(dict.fromkeys(map(column.text, ends))), places == place


def _levels(column: Column, filled: Flags) -> Iterator[tuple[str, Flags]]:
    """The commonest values, and then all the others together."""
    values = np.array([str(column.value(row)) for row in range(len(column))], dtype=object)
    counts, rest = Counter(values[filled]), filled.copy()
    for value, _ in counts.most_common(_MOST_LEVELS):
        rows = filled & (values == value)
        rest &= ~rows
        yield value, rows
    yield f"(the rarer values: {len(counts) - _MOST_LEVELS:,})", rest
