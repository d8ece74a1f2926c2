"""Taking a frame, a Table or a table's file, and telling what a frame for export holds."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import polars as pl

from cuedrop.projects.setup import Setup
from cuedrop.tables import ColumnSpec, ReadOptions, Table, load_table
from cuedrop.tables.writing.formats import number_names

PathLike: TypeAlias = str | os.PathLike[str]


def text_of(data: Any, like: Sequence[ColumnSpec] = ()) -> Table:
    """A table whose columns the project will interpret, so that no kind is guessed for them."""
    return load_table(data, ReadOptions(as_text=list), like)


def numbers_in(frame: pl.DataFrame, setup: Setup) -> set[str]:
    """The table's columns of numbers, which a frame for export holds as they were written."""
    names = number_names(column.spec for column in setup.visibility.columns)
    # Where one had to be numbered, the column with its plain name may be cuedrop's own.
    added = set(frame.columns) - set(setup.table.names)
    return {name for name in names if f"{name}_2" not in added}
