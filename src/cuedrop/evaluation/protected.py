"""A protected column as groups of rows."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from cuedrop.cues import Flags
from cuedrop.tables import Column

BLANK = "(blank)"
_MOST_LEVELS = 12
_RANGES = 4


def groups_of(column: Column) -> dict[str, Flags]:
    """Each row is in exactly one group, and no group is empty."""
    gaps = np.isnan(column.numbers)
    parts = _ranges(column, ~gaps) if column.kind in ("number", "date") else _levels(column, ~gaps)
    return {name: rows for name, rows in [*parts, (BLANK, gaps)] if rows.any()}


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
    typed, rest = column.typed(), filled.copy()
    values = (
        typed.cast(pl.String).str.to_titlecase() if column.spec.boolean else typed.cast(pl.String)
    )
    counts = values.drop_nulls().to_frame("value").group_by("value", maintain_order=True).len()
    for value in counts.sort("len", descending=True, maintain_order=True)["value"][:_MOST_LEVELS]:
        rows = values.eq_missing(value).to_numpy()
        rest &= ~rows
        yield value, rows
    yield f"(the rarer values: {len(counts) - _MOST_LEVELS:,})", rest
