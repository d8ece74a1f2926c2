"""What reading one column needs to know about the table around it."""

import inspect
import shlex
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, get_args

import polars as pl

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.column import Cells, DateOrder, DecimalMark

_GLANCE_ROWS = 500


class TableWarning(UserWarning):
    """A table was read, but something in it deserves a look."""


def _row_in_frame(row: int) -> str:
    return f"Row {row}"


@dataclass
class Context:
    """The user's word on spellings, where the cells came from, and the doubts raised so far."""

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    cells: Iterable[Cells] = ()
    locate: Callable[[int], str] = _row_in_frame
    separator: str | None = None
    from_file: bool = False
    doubts: list[str] = field(default_factory=list)
    habits: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decimal not in (None, *get_args(DecimalMark)):
            raise CuedropError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.dates not in (None, *get_args(DateOrder)):
            raise unknown_name("date order", self.dates, get_args(DateOrder))

    def for_one_column(self) -> Self:
        """A context with doubts of its own, which shares the table's habits."""
        return replace(self, doubts=[])

    @property
    def glance(self) -> pl.Series:
        """Cells from every text column, in which to look for the table's habits of spelling."""
        if "glance" not in self.habits:
            texts = [c for c in self.cells if isinstance(c, pl.Series) and c.dtype == pl.String]
            samples = [spread(text, _GLANCE_ROWS).alias("") for text in texts]
            joined = pl.concat([pl.Series(dtype=pl.String), *samples])
            self.habits["glance"] = joined.drop_nulls().str.strip_chars()
        glance: pl.Series = self.habits["glance"]
        return glance

    def about(self, cells: pl.Series, row: int) -> str:
        """The start of a message about one cell."""
        cell = str(cells[row]).strip()
        shown = cell if len(cell) <= 40 else cell[:40] + "…"
        return f"{self.locate(row)}: {shown!r} in column {cells.name!r}"

    def option(self, name: str, value: str) -> str:
        """An option as the user would pass it: a flag for a file, a keyword for a frame."""
        return f"--{name} {shlex.quote(value)}" if self.from_file else f"{name}={value!r}"

    def kind_option(self, column: str, kind: str) -> str:
        if self.from_file:
            return self.option("kind", f"{column}={kind}")
        return f"kinds={{{column!r}: {kind!r}}}"

    def warn(self) -> None:
        for doubt in self.doubts:
            warn(doubt)


def warn(doubt: str) -> None:
    warnings.warn(doubt, TableWarning, stacklevel=_depth_of_caller())


def _depth_of_caller() -> int:
    """The stack level of the nearest code outside cuedrop, which a warning should point at."""
    package = str(Path(__file__).parents[1])
    frame, depth = inspect.currentframe(), 0
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, depth = frame.f_back, depth + 1
    return depth


def spread(cells: pl.Series, size: int) -> pl.Series:
    """About `size` cells, evenly spaced, so that a sorted column is seen whole."""
    return cells if len(cells) <= size else cells.gather_every(len(cells) // size)
