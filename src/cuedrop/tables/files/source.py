"""What every file format has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.tables.column import ColumnSpec, DateOrder, DecimalMark, as_text, beyond_doubt
from cuedrop.tables.parsing.context import warn
from cuedrop.tables.parsing.gaps import Gaps
from cuedrop.tables.parsing.kinds import Kinds


class Report(NamedTuple):
    """What was detected in a file, what was decided about it, and what deserves a look."""

    details: dict[str, Any]
    notes: list[str]
    warnings: list[str]


def _give_warnings(report: Report) -> None:
    warn(*report.warnings)


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_table`. None leaves a thing to detection."""

    sheet: str | int | None = None
    separator: str | None = None
    encoding: str | None = None
    header: int | bool | None = None
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    kinds: Kinds | None = None
    sample: int | None = None
    seed: int = 0
    gaps: Gaps | None = None
    query: str | None = None
    last_year: int | None = None
    all_rows: bool = False
    # The specs of an earlier table, which help to make out a small file's form.
    like: Sequence[ColumnSpec] = ()
    # Given the columns' names, it picks those that the caller will interpret. `list` picks all.
    as_text: Callable[[list[str]], Iterable[str]] | None = None
    tell: Callable[[Report], None] = _give_warnings

    def text_kinds(self, names: Iterable[str]) -> dict[str, str]:
        return dict.fromkeys(self.as_text(list(names)) if self.as_text else (), "text")


class Batch(NamedTuple):
    """Some rows, and the line of the file on which each begins."""

    cells: pl.DataFrame
    lines: NDArray[np.int64]

    @classmethod
    def numbered(cls, cells: pl.DataFrame, first_line: int) -> Self:
        return cls(cells, np.arange(first_line, first_line + cells.height))

    @classmethod
    def joined(cls, batches: list[Self]) -> Self:
        frames = [batch.cells for batch in batches]
        texts = {name for one in frames for name, kind in one.schema.items() if kind == pl.String}
        for at, frame in enumerate(frames):
            if floats := [n for n, kind in frame.schema.items() if kind.is_float() and n in texts]:
                frames[at] = frame.with_columns(beyond_doubt(as_text(frame[n])) for n in floats)
        cells = pl.concat(frames, how="diagonal_relaxed")
        return cls(cells, np.concatenate([batch.lines for batch in batches]))

    def where(self, mask: NDArray[np.bool_]) -> Self:
        return self if mask.all() else type(self)(self.cells.filter(mask), self.lines[mask])


class Source(ABC):
    """An open file or database, with what was detected and what may need the user's eye."""

    line_word: ClassVar[str] = "line"

    def __init__(self, name: str, format_name: str) -> None:
        self.name = name
        self.details: dict[str, Any] = {"file": name, "format": format_name}
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.kinds: Kinds = {}
        self.unnamed: set[str] = set()
        self._told: set[str] = set()

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """The rows in order, a few megabytes at a time where the format allows."""

    def has_more_rows_than(self, limit: int) -> bool:
        return any(rows > limit for rows in accumulate(len(b.lines) for b in self.batches()))

    def at(self, line: int) -> str:
        return f"{self.name}, {self.line_word} {line}"

    def report(self, found: Iterable[str]) -> Report:
        """With the warnings `found` in the cells, and without what an earlier report held."""
        notes, warnings = (
            [text for text in dict.fromkeys(texts) if text not in self._told]
            for texts in (self.notes, [*self.warnings, *found])
        )
        self._told.update(notes, warnings)
        return Report(self.details, notes, warnings)


def driver(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise CuedropError(
            f"This source needs {module}. Install it with: pip install 'cuedrop[{extra}]'"
        ) from None


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


def is_blank(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String).str.strip_chars().fill_null("") == ""


def without_blank_rows(batch: Batch) -> Batch:
    is_filled = np.ones(batch.cells.height, dtype=bool)
    suspects = np.arange(batch.cells.height)
    # Nearly always the first column clears every row.
    for column in batch.cells:
        cells = column if len(suspects) == len(column) else column.gather(suspects)
        suspects = suspects[is_blank(cells).to_numpy()]
        if not len(suspects):
            break
    is_filled[suspects] = False
    return batch.where(is_filled)
