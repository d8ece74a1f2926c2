"""Reading a later column by an earlier one's spec, however differently it is spelled.

What is certain is converted. What may mean two things is refused.
"""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from cuedrop.tables.column import UNSEEN, Cells, Column, ColumnSpec
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.gaps import with_gap_codes
from cuedrop.tables.parsing.kinds import read_column

_FEWEST_TO_JUDGE = 3


def read_like(spec: ColumnSpec, later: Cells | Column, context: Context) -> Column:
    """Read cells by a spec. A column that was already read in that way is left as it is."""
    context = replace(context, may_set_kinds=False)
    if isinstance(later, Column):
        own = later.spec
        if own == spec and spec.unit in (None, own.unit) and set(spec.gaps) <= set(own.gaps):
            return later
        if own.kind == spec.kind:
            context = replace(context, decimal=own.decimal, dates=own.dates)
        spec, later = spec.with_gaps(own.gaps).with_years(own.years), later.cells
    return with_gap_codes(spec.gaps, later, lambda cells: _converted(spec, cells, context))


def _converted(spec: ColumnSpec, cells: Cells, context: Context) -> Column:
    if spec.kind != "number":
        return read_column(spec, cells, context)
    digits = _truth_as_digits(cells) if spec.unit == "fraction" else cells
    column = read_column(spec, digits, context)
    return Column(replace(column.spec, unit=spec.unit, size=spec.size), cells, column.numbers)


def _truth_as_digits(cells: Cells) -> Cells:
    if not isinstance(cells, pl.Series) or cells.dtype != pl.String:
        return cells
    if not cells.str.contains("(?i)yes|no|true|false").any():
        return cells
    digits = {"no": "0", "yes": "1", "false": "0", "true": "1"}
    return cells.str.strip_chars().str.to_lowercase().replace_strict(digits, default=cells)


def unusable_values(column: Column) -> list[str]:
    """An unseen level is no error, but many of them, or a near miss, suggest another spelling."""
    if not column.is_attribute:
        return []
    is_enough = len(column) >= _FEWEST_TO_JUDGE
    if is_enough and np.isnan(column.numbers[0]) and np.isnan(column.numbers).all():
        return [f"Column {column.name!r} is empty, so the model cannot use it."]
    if not column.levels or not (is_unseen := column.numbers == UNSEEN).any():
        return []
    if is_enough and is_unseen.mean() > 0.5:
        return [
            f"Most values in column {column.name!r} are new to the model, which knows values "
            f"such as {', '.join(column.levels[:3])}. Check that they are spelled as before."
        ]
    known = {_letters_of(level): level for level in column.levels}
    unseen = column.written().filter(is_unseen).unique(maintain_order=True)
    return [
        f"Column {column.name!r} has {value!r}, which is new to the model. "
        f"If it means {known[_letters_of(value)]!r}, spell it so."
        for value in unseen
        if _letters_of(value) in known
    ][:1]


def _letters_of(level: str) -> str:
    return re.sub(r"[\s_.,'’-]", "", fold(level))
