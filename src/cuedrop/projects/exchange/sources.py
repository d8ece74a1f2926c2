"""Taking a frame, a Table or a table's file."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from cuedrop.tables import ColumnSpec, Table, as_table, read_table, warn
from cuedrop.tables.files.source import ReadOptions
from cuedrop.tables.reading import read_whole
from cuedrop.tables.table import cells_of

PathLike: TypeAlias = str | os.PathLike[str]


def table_of(data: Any) -> Table:
    return read_table(data) if isinstance(data, str | os.PathLike) else as_table(data)


def text_of(data: Any, like: Sequence[ColumnSpec] = ()) -> Table:
    """A table whose columns the project will interpret, so that no kind is guessed for them.

    A file's columns of `like` are read at once, while a message can still name the line.
    """
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        result = read_whole(data, ReadOptions(as_text=list), like)
        warn(*result.warnings)
        return result.table
    cells = cells_of(data)
    return Table(cells, kinds=dict.fromkeys(cells, "text"))
