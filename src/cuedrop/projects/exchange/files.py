"""What a frame for export holds."""

import os
from typing import TypeAlias

import polars as pl

from cuedrop.projects.setup import Setup
from cuedrop.tables.writing.formats import number_names

PathLike: TypeAlias = str | os.PathLike[str]


def numbers_in(frame: pl.DataFrame, setup: Setup) -> set[str]:
    """The table's columns of numbers, which a frame for export holds as they were written."""
    names = number_names(column.spec for column in setup.visibility.columns)
    # Where one had to be numbered, the column with its plain name may be cuedrop's own.
    added = set(frame.columns) - set(setup.table.names)
    return {name for name in names if f"{name}_2" not in added}
