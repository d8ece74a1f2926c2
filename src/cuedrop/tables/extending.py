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
    spec = earlier.spec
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
