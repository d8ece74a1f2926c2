"""Rows that keep their place and their text in a table, but hold no values."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.tables.column import Column, as_series
from cuedrop.tables.extending import joined
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.table import Table, continuations


def extended_with_voids(table: Table, rows: Table, is_void: NDArray[np.bool_]) -> Table:
    """As `table.extended(rows)`, but the void rows bring no number, level or word."""
    blanked = (
        Column(
            one.spec,
            as_series(one.cells).set(pl.Series(is_void), None),
            np.where(is_void, np.nan, one.numbers),
        )
        for one in rows.columns
    )
    later = continuations(table, Table.from_columns(blanked), Context())
    written = (Column(one.spec, rows[one.name].cells, one.numbers) for one in later)
    return Table.from_columns(map(joined, table.columns, written))
