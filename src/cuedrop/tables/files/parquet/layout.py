"""One set of columns for files that were written months apart, in which no value changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import as_text
from cuedrop.tables.files.parquet.parts import Part
from cuedrop.tables.frames import simplified
from cuedrop.tables.names import find


class _Piece(NamedTuple):
    """A column, as one file has it."""

    part: Part
    name: str
    dtype: pl.DataType

    @property
    def cells(self) -> pl.Expr:
        cells = pl.selectors.by_name(self.name).as_expr()
        return cells.fill_nan(None) if self.dtype.is_float() else cells

    def is_empty(self) -> bool:
        return self.part.holds_throughout(self.cells.is_null())

    def fits(self, dtype: pl.DataType) -> bool:
        """Whether every value comes back from that type as it was."""
        back = self.cells.cast(dtype, strict=False).cast(self.dtype, strict=False)
        return dtype == self.dtype or self.part.holds_throughout(back.eq_missing(self.cells))

    def is_clear_as_text(self) -> bool:
        """A fraction is not: its point could be taken for a mark of thousands."""
        return not self.dtype.is_numeric() or self.fits(pl.Int128())


@dataclass(frozen=True)
class Layout:
    types: dict[str, pl.DataType]

    @classmethod
    def of(cls, parts: Sequence[Part], *, is_only_copied: bool = False) -> Self:
        """Cells that are only copied, and not read again, may always become text."""
        columns: dict[str, list[_Piece]] = defaultdict(list)
        for part in parts:
            schema = part.empty().schema
            for own, name in _matched(schema, columns).items():
                columns[name].append(_Piece(part, own, schema[own]))
        return cls({name: _common_type(one, is_only_copied) for name, one in columns.items()})

    def names_for(self, own: Iterable[str]) -> dict[str, str]:
        return _matched(own, self.types)

    def arranged(self, rows: pl.DataFrame) -> pl.DataFrame:
        found = {name: rows[own] for own, name in self.names_for(rows.columns).items()}
        gaps = pl.Series(dtype=pl.Null).extend_constant(None, rows.height)
        return pl.DataFrame(
            {name: _converted(found.get(name, gaps), dtype) for name, dtype in self.types.items()}
        )


def _matched(own: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each of a file's columns, the earlier one that it respells, or else its own name."""
    names, known = {name: name for name in own}, set(known)
    free = sorted(known - names.keys())
    for name in [name for name in names if name not in known]:
        if free and (earlier := find(name, free)) is not None:
            names[name] = earlier
            free.remove(earlier)
    return names


def _common_type(pieces: list[_Piece], is_only_copied: bool) -> pl.DataType:
    if len({piece.dtype for piece in pieces}) > 1:
        # A writer has to guess the type of a column that has no values yet.
        pieces = [piece for piece in pieces if not piece.is_empty()] or pieces[:1]
    examples = {piece.dtype: piece for piece in pieces}
    if len(examples) == 1:
        return pieces[0].dtype
    families = {_family(dtype) for dtype in examples}
    if len(families) == 1 and families != {"text"}:
        for dtype in [*_widest(examples), *examples]:
            if all(piece.fits(dtype) for piece in pieces):
                return dtype
    if is_only_copied or ("text" in families and all(map(_Piece.is_clear_as_text, pieces))):
        return pl.String()
    listed = " and ".join(f"{dtype} in {piece.part.path}" for dtype, piece in examples.items())
    raise CuedropError(
        f"Column {pieces[0].name!r} is {listed}, and no one type holds all its values unchanged. "
        "Write it with the same type in every file."
    )


def _family(dtype: pl.DataType) -> object:
    """Within a family, a cast keeps a value's meaning. From a date to a number it does not."""
    if dtype.is_numeric() or dtype == pl.Boolean:
        return "number"
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        return "text"
    if dtype in (pl.Date, pl.Datetime):
        return "moment", getattr(dtype, "time_zone", None)
    return dtype.base_type()


def _widest(dtypes: Iterable[pl.DataType]) -> list[pl.DataType]:
    with suppress(pl.exceptions.PolarsError):
        empties = [pl.DataFrame(schema={"cells": dtype}) for dtype in dtypes]
        return pl.concat(empties, how="vertical_relaxed").dtypes
    return []


def _converted(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    if cells.dtype == dtype:
        return cells
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    if cells.null_count() == len(cells):
        return pl.Series(dtype=dtype).extend_constant(None, len(cells))
    return as_text(simplified(cells)) if dtype == pl.String else cells.cast(dtype)
