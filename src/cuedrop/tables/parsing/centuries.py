"""The century of a two-digit year."""

from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.tables.column import SECONDS_A_DAY, ColumnSpec
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.identifiers import is_named_as_birth

_NEAR_YEARS = 10
_LAST_YEAR = 2068  # as in POSIX


def in_their_century(
    days: pl.Series, spelled: pl.Series, cells: pl.Series, spec: ColumnSpec, context: Context
) -> pl.Series:
    """Move `days`, which `spelled` gave with two-digit years, to the century that is meant."""
    today, dates = date.today(), days.floor().cast(pl.Int32).cast(pl.Date)
    read, last = dates.dt.year().to_numpy(), context.last_year or _LAST_YEAR
    years = last - (last - read) % 100
    is_settled = np.full(len(years), context.last_year is not None)
    if spec.years and context.last_year is None:
        options = years + np.array([[-100], [0], [100]])
        distances = np.abs(options - np.clip(options, min(spec.years), max(spec.years)))
        nearest, second, _ = np.sort(distances, axis=0)
        is_settled = (nearest <= _NEAR_YEARS) & (nearest < second)
        years = np.where(is_settled, np.choose(distances.argmin(axis=0), options), years)
    if is_named_as_birth(spec.name):
        years = years - 100 * (_moved(dates, years - read) > today).to_numpy()
    elif (is_doubtful := ~is_settled & (years > today.year + _NEAR_YEARS)).any():
        at = int(is_doubtful.argmax())
        raise CuedropError(
            f"{context.about(cells, (cells == spelled[at]).arg_true()[0])} is ambiguous: the year "
            f"may be {years[at] - 100} or {years[at]}. Write years with four digits, or name the "
            f"latest that there can be, as in {context.option('last_year', today.year)}."
        )
    return days + (_moved(dates, years - read) - dates).dt.total_seconds() / SECONDS_A_DAY


def _moved(dates: pl.Series, years: NDArray[np.int64]) -> pl.Series:
    return dates.dt.offset_by(pl.lit(pl.Series(years).cast(pl.String) + "y"))
