"""Reading a later column by an earlier one's spec, however differently it is spelled.

What is certain is converted. For the rest there is a warning that names the column.
"""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from cuedrop.tables.column import UNSEEN, Cells, Column, ColumnSpec, Numbers, as_text
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.gaps import with_gap_codes
from cuedrop.tables.parsing.kinds import read_column

_FEWEST_TO_JUDGE = 3
_WITHOUT_SIGN = (None, "plain", "fraction")


def read_like(spec: ColumnSpec, later: Cells | Column, context: Context) -> Column:
    """Read cells by a spec. A column that was already read in that way is left as it is."""
    context = replace(context, may_set_kinds=False)
    if isinstance(later, Column):
        own = later.spec
        if own == spec and spec.unit in (None, own.unit) and set(spec.gaps) <= set(own.gaps):
            return later
        if own.kind == spec.kind:
            context = replace(context, decimal=own.decimal, dates=own.dates)
        spec, later = spec.with_gaps(own.gaps), later.cells
    return with_gap_codes(spec.gaps, later, lambda cells: _converted(spec, cells, context))


def _converted(spec: ColumnSpec, cells: Cells, context: Context) -> Column:
    if spec.kind != "number":
        return read_column(spec, cells, context)
    digits = _truth_as_digits(cells) if spec.unit == "fraction" else cells
    column = read_column(replace(spec, unit=None), digits, context)
    numbers, unit = column.numbers, column.spec.unit
    if (spec.unit, unit) == ("fraction", "%"):
        has_sign = as_text(cells).str.contains("[%％]").fill_null(False)
        numbers = np.where(has_sign, numbers / 100, numbers)
    if change := _change_of_unit(spec.unit, unit, numbers):
        context.warnings.append(f"Column {spec.name!r} has {change}")
    return Column(replace(column.spec, unit=spec.unit), cells, numbers)


def _change_of_unit(earlier: str | None, later: str | None, numbers: Numbers) -> str | None:
    if earlier in (None, later):
        return None
    if (earlier, later) == ("fraction", "%"):
        return "percent signs, where the earlier rows had fractions. So 35% was read as 0.35."
    if earlier == "%" and later in _WITHOUT_SIGN:
        sizes = np.abs(numbers)
        if ((sizes > 0) & (sizes < 1)).sum() <= (sizes > 1).sum():
            return None
        return (
            "numbers such as 0.35, where the earlier rows had percentages such as 35%. They were "
            "not converted, so 0.35 counts as 0.35%. Write them with a percent sign, or multiply "
            "fractions by 100."
        )
    # A currency sign that comes or goes changes no amount.
    if later in _WITHOUT_SIGN or (earlier in _WITHOUT_SIGN and later != "%"):
        return None
    return (
        f"{later}, where the earlier rows had {'no sign' if earlier == 'plain' else earlier}. "
        "The signs were dropped, and the amounts were not converted."
    )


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
