"""One column: its cells as written, and the numbers that a model sees."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.tables.names import fold
from cuedrop.tables.words import mentions_in

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Kind = Literal["number", "category", "ordered", "date", "list", "text", "id", "constant"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]
Numbers = NDArray[np.floating[Any]]
# A numeric array stays an array, since Polars would copy a column out of a row-major block.
Cells = pl.Series | NDArray[Any]

_KINDS_WITH_NUMBERS = frozenset({"number", "category", "ordered", "date"})
UNSEEN = -1.0
SECONDS_A_DAY = 86_400
POINT_OR_GROUP = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"
_LISTS = ("levels", "gaps", "words", "years")
_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class ColumnSpec:
    """All that is needed to read the same column from a later file or frame.

    `boolean` marks a category of False and True. `decimal` and `dates` record how the column was
    spelled, and settle a later file's `1.234` or `01/02/2024` where that file itself cannot.
    `unit` is the sign that its numbers had ("%", "$"), or "fraction" if they had none and lay
    between -1 and 1, or else "plain". `size` is how large they got, and tells 0.9 for 90% from 0.9
    for 0.9%. `years` are the first and last of its dates, and settle a two-digit year. `gaps` holds
    the user's own codes for a missing value. `words` are those of a list or a text that a model
    reads.
    """

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    boolean: bool = False
    decimal: DecimalMark | None = field(default=None, compare=False)
    dates: DateOrder | None = field(default=None, compare=False)
    unit: str | None = field(default=None, compare=False)
    gaps: tuple[str, ...] = field(default=(), compare=False)
    words: tuple[str, ...] = ()
    size: float | None = field(default=None, compare=False)
    years: tuple[int, ...] = field(default=(), compare=False)

    def with_gaps(self, codes: Iterable[str]) -> Self:
        return replace(self, gaps=tuple(dict.fromkeys([*self.gaps, *codes])))

    def with_years(self, years: Iterable[int]) -> Self:
        every = [*self.years, *years]
        return replace(self, years=(min(every), max(every))) if every else self

    def to_dict(self) -> dict[str, Any]:
        fields = vars(self) | {key: list(getattr(self, key)) for key in _LISTS}
        return {key: value for key, value in fields.items() if value}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        lists: dict[str, Any] = {key: tuple(stored.get(key, ())) for key in _LISTS}
        return cls(**{**stored, **lists})


class Column:
    """A column of a `Table`.

    `numbers` is read-only and holds NaN for a gap. Otherwise it holds the number, a date as days
    since 1970, or the position of a level in `levels` (-1 for one that the spec has not seen).
    Unless the column `has_numbers`, only its gaps mean anything.
    """

    def __init__(self, spec: ColumnSpec, cells: Cells, numbers: Numbers) -> None:
        self.spec = spec
        self.name = spec.name
        self.kind = spec.kind
        self.levels = spec.levels
        self.has_numbers = spec.kind in _KINDS_WITH_NUMBERS
        self.is_attribute = self.has_numbers or bool(spec.words)
        self.cells = cells
        self.numbers = numbers.view()
        self.numbers.flags.writeable = False
        self._holds_floats = (
            cells.dtype.is_float() if isinstance(cells, pl.Series) else cells.dtype.kind == "f"
        )
        self._typed_levels = (False, True) if spec.boolean else spec.levels

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        return f"<Column {self.name!r}: {self.kind}, {len(self):,} rows>"

    def __reduce__(self) -> tuple[type[Self], tuple[ColumnSpec, Cells, Numbers]]:
        return type(self), (self.spec, self.cells, self.numbers)

    def value(self, row: int) -> object:
        """The typed value: an int or float, a level, a date, or text. None for a gap."""
        number: float = self.numbers.item(row)
        if math.isnan(number):
            return None
        if self.kind == "number":
            return number if self._holds_floats or not number.is_integer() else int(number)
        if self.levels and number != UNSEEN:
            return self._typed_levels[int(number)]
        if self.kind == "date":
            moment = moment_of(number)
            return moment if self._has_times else moment.date()
        cell = self.cells.item(row)
        return cell.strip() if isinstance(cell, str) else cell

    def text(self, row: int) -> str:
        """The cell as it was written, without the spaces around it."""
        cell = self.cells.item(row)
        if isinstance(cell, str):
            return cell.strip()
        if cell is None or cell != cell:
            return ""
        if self._is_single_precision:
            cell = np.float32(cell)
        return str(cell).removesuffix(".0")

    def number_of(self, value: Any) -> float:
        """What `numbers` holds for a typed value: the inverse of `value`."""
        if value is None:
            return math.nan
        if self.kind == "number":
            return float(value)
        if self.kind == "date":
            return _days_since_1970(value)
        if not self.has_numbers:
            return 0.0
        position = self._positions.get(value)
        return self._positions.get(fold(str(value)), UNSEEN) if position is None else position

    def take(self, rows: NDArray[np.intp]) -> "Column":
        numbers = self.numbers[rows]
        if isinstance(self.cells, pl.Series):
            return Column(self.spec, self.cells.gather(rows), numbers)
        are_the_same = self.kind == "number" and self._holds_floats
        return Column(self.spec, numbers if are_the_same else self.cells[rows], numbers)

    def written(self) -> pl.Series:
        """The cells as text, null where there was nothing."""
        return as_text(self.cells).str.strip_chars().replace("", None).alias(self.name)

    def filled(self) -> pl.Series:
        """The cells as text, null for a gap however it was written."""
        return as_text(self.cells).set(pl.Series(np.isnan(self.numbers)), None)

    def typed(self) -> pl.Series:
        """The values as a Polars series, null for a gap."""
        cells = as_series(self.cells).alias(self.name)
        numbers = pl.Series(self.name, self.numbers, nan_to_null=True)
        if self.kind == "number":
            is_typed = cells.dtype.is_numeric() and cells.null_count() == numbers.null_count()
            return cells if is_typed else narrowed(numbers)
        if self.kind == "date":
            moments = (numbers * SECONDS_A_DAY).round().cast(pl.Int64) * 1_000_000
            return moments.cast(pl.Datetime("us")).cast(pl.Datetime if self._has_times else pl.Date)
        if self.levels:
            return self._typed_as_levels(numbers)
        return (self.written() if cells.dtype == pl.String else cells).set(numbers.is_null(), None)

    def _typed_as_levels(self, numbers: pl.Series) -> pl.Series:
        unseen = (numbers == UNSEEN).fill_null(False)
        positions = numbers.set(unseen, None).cast(pl.UInt32)
        levels = pl.Series(self.name, self._typed_levels).gather(positions)
        if unseen.any():
            return self.written().zip_with(unseen, levels.cast(pl.String))
        return levels.cast(pl.Enum(self.levels)) if self.kind == "ordered" else levels

    @cached_property
    def mentions(self) -> "csr_array[np.float32]":
        """Shape (rows, words) of a list or a text: 1 where the row has that word."""
        return mentions_in(self.filled(), self.kind, self.spec.words)

    @cached_property
    def _is_single_precision(self) -> bool:
        return str(self.cells.dtype).lower() == "float32"

    @cached_property
    def _has_times(self) -> bool:
        return bool((self.numbers % 1 > 0).any())

    @cached_property
    def _positions(self) -> dict[object, float]:
        folded = {fold(level): float(position) for position, level in enumerate(self.levels)}
        exact = {level: float(position) for position, level in enumerate(self._typed_levels)}
        return dict([*folded.items(), *exact.items()])


def as_series(cells: Cells) -> pl.Series:
    return cells if isinstance(cells, pl.Series) else pl.Series(cells, nan_to_null=True)


def as_text(cells: Cells) -> pl.Series:
    """Cells of any type, spelled as `Column.text` spells them."""
    series = as_series(cells)
    text = series.cast(pl.String)
    if series.dtype == pl.Boolean:
        return text.str.to_titlecase()
    if series.dtype.is_float():
        return text.str.strip_suffix(".0")
    if series.dtype == pl.Datetime:
        return text.str.replace(r"\.0+(\+|-|$)", "$1")
    return text


def beyond_doubt(numerals: pl.Series) -> pl.Series:
    """Typed numbers that must stand among text, spelled so that no point can pass for a group.

    >>> beyond_doubt(pl.Series(["1.125", "1.25", "0.125"])).to_list()
    ['1.1250', '1.25', '0.125']
    """
    return numerals.str.replace(POINT_OR_GROUP, "${0}0")


def narrowed(numbers: pl.Series) -> pl.Series:
    whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    return numbers.cast(pl.Int64) if whole else numbers


def moment_of(days: float) -> datetime:
    return _EPOCH + timedelta(seconds=round(days * SECONDS_A_DAY))


def _days_since_1970(value: date | str) -> float:
    moment = datetime.fromisoformat(str(value)).replace(tzinfo=None)
    return (moment - _EPOCH).total_seconds() / SECONDS_A_DAY
