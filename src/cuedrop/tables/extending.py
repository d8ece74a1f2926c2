"""More rows for a column, read as its earlier rows were."""

from dataclasses import replace

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import UNSEEN, Cells, Column, as_series, as_text
from cuedrop.tables.frames import simplified
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.conforming import read_like
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.kinds import with_words
from cuedrop.tables.parsing.levels import count_spellings, find_levels


def continuation(earlier: Column, later: Cells | Column, context: Context) -> Column:
    """The later rows alone, under a spec that has grown to hold them."""
    column = read_like(earlier.spec, later, context)
    spec = earlier.spec.with_years(column.spec.years)
    if spec.kind in ("number", "date"):
        return Column(spec, _spelled_as_before(earlier, column), column.numbers)
    if spec.kind == "constant" and _values_of(column) - _values_of(earlier):
        # As text it stays out of the model, whose attributes are fixed, but masks now hide it.
        return Column(replace(spec, kind="text"), column.cells, column.numbers)
    is_unseen = column.numbers == UNSEEN
    if spec.kind not in ("category", "ordered") or not is_unseen.any():
        return Column(spec, column.cells, column.numbers)
    if spec.kind == "ordered":
        raise CuedropError(
            f"{context.about(column.written(), int(is_unseen.argmax()))} is not in that column's "
            f"order ({', '.join(spec.levels)}). Change it to one of those, or leave it empty."
        )
    added = find_levels(count_spellings(column.written().filter(is_unseen)))
    grown = replace(spec, levels=spec.levels + added, boolean=False)
    # Read again only what was unseen: a new level must not change how the others are matched.
    numbers = column.numbers.copy()
    numbers[is_unseen] = read_like(
        grown, as_series(column.cells).filter(is_unseen), context
    ).numbers
    return Column(grown, column.cells, numbers)


def _spelled_as_before(earlier: Column, later: Column) -> Cells:
    """Respell the cells that would mean something else among the earlier ones.

    Annotators see both together, and so does whoever reads an export.
    """
    spec, own = earlier.spec, later.spec
    is_filled = pl.Series(~np.isnan(later.numbers))
    if spec.kind == "date":
        if own.dates in (None, spec.dates):
            return later.cells
        return as_text(later.typed()).zip_with(is_filled, as_text(later.cells))
    is_text = isinstance(later.cells, pl.Series) and later.cells.dtype == pl.String
    mark, is_percent = spec.decimal or ".", spec.unit == "%"
    if not is_text and mark == "." and not is_percent:
        return later.cells
    text = as_text(later.cells)
    differs = (text.str.contains("[%％]") != is_percent) & (spec.unit is not None)
    own_mark = (own.decimal or mark) if is_text else "."
    if own_mark != mark:
        differs |= text.str.contains("[.,]")
    differs = differs.fill_null(False) & is_filled
    if not differs.any():
        return later.cells
    numerals = as_text(pl.Series(later.numbers).round_sig_figs(15)) if is_text else text
    respelled = numerals.str.replace(".", mark, literal=True) + "%" * is_percent
    return respelled.zip_with(differs, text)


def _values_of(column: Column) -> set[str]:
    return set(map(fold, column.filled().drop_nulls().unique()))


def joined(earlier: Column, later: Column) -> Column:
    cells = _with_one_type(as_series(earlier.cells), as_series(later.cells))
    numbers = np.concatenate([earlier.numbers, later.numbers])
    column = Column(later.spec, pl.concat(cells, rechunk=True), numbers)
    return with_words(column) if earlier.spec.words else column


def _with_one_type(earlier: pl.Series, later: pl.Series) -> list[pl.Series]:
    """The earlier type if it spells every later cell as it was written, and otherwise text."""
    if later.dtype == earlier.dtype:
        return [earlier, later]
    text = as_text(later)
    if not text.count():
        return [earlier, earlier.clear(len(later))]
    if earlier.dtype.is_numeric():
        cast = simplified(text.cast(earlier.dtype, strict=False))
        if as_text(cast).equals(text):
            return [earlier, cast]
    return [as_text(earlier), text]
