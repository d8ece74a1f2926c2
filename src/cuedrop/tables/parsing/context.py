"""What reading one column needs to know about the table around it."""

import inspect
import shlex
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import polars as pl

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.column import Cells, ColumnSpec, DateOrder, DecimalMark


class TableWarning(UserWarning):
    """A table was read, but something in it deserves a look."""


@dataclass
class Context:
    """The user's word on spellings, where the cells came from, and the warnings so far."""

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    last_year: int | None = None
    cells: Iterable[Cells] = ()
    # In a later table, the columns that the first one had, each with its spec.
    known: Sequence[tuple[ColumnSpec, Cells]] = ()
    locate: Callable[[int], str] = "Row {}".format
    separator: str | None = None
    from_file: bool = False
    may_set_kinds: bool = True
    warnings: list[str] = field(default_factory=list)
    # By a column's earlier decimal mark, the one that its like now show, once it was looked for.
    shown_marks: dict[DecimalMark | None, DecimalMark | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decimal not in (None, *get_args(DecimalMark)):
            raise CuedropError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.dates not in (None, *get_args(DateOrder)):
            raise unknown_name("date order", self.dates, get_args(DateOrder))
        if self.last_year is not None and self.last_year not in range(1900, 2200):
            raise CuedropError(f"The last year must be from 1900 to 2199, not {self.last_year!r}.")

    def sampled_text(self, is_witness: Callable[[ColumnSpec], bool]) -> pl.Series:
        """Cells in which to look for the table's habits of spelling.

        In a later table only some columns can show that those habits have changed.
        """
        asked = [c for spec, c in self.known if is_witness(spec)] if self.known else self.cells
        texts = [c for c in asked if isinstance(c, pl.Series) and c.dtype == pl.String]
        samples = [spread(text, 500).alias("") for text in texts]
        return pl.concat([pl.Series(dtype=pl.String), *samples]).drop_nulls().str.strip_chars()

    def about(self, cells: pl.Series, row: int) -> str:
        """The start of a message about one cell."""
        cell = str(cells[row]).strip()
        shown = cell if len(cell) <= 40 else cell[:40] + "…"
        return f"{self.locate(row)}: {shown!r} in column {cells.name!r}"

    def option(self, name: str, value: str | int) -> str:
        """An option as the user would pass it: a flag for a file, a keyword for a frame."""
        flag = f"--{name.replace('_', '-')} {shlex.quote(str(value))}"
        return flag if self.from_file else f"{name}={value!r}"

    def kind_option(self, column: str, kind: str) -> str:
        if self.from_file:
            return self.option("kind", f"{column}={kind}")
        return f"kinds={{{column!r}: {kind!r}}}"


def warn(*messages: str) -> None:
    """Give each as a `TableWarning` that points at the nearest code outside cuedrop."""
    package = str(Path(__file__).parents[2])
    frame, depth = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, depth = frame.f_back, depth + 1
    for message in messages:
        warnings.warn(message, TableWarning, stacklevel=depth)


def spread(cells: pl.Series, size: int) -> pl.Series:
    """About `size` cells, evenly spaced, so that a sorted column is seen whole."""
    return cells if len(cells) <= size else cells.gather_every(len(cells) // size)
