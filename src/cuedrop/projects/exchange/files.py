"""Taking a frame, a Table or a table's file, and writing one."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from cuedrop.tables import ColumnSpec, Table, as_table, read_table, warn, write_table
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


def write_frame(frame: pl.DataFrame, path: PathLike, words: Iterable[str]) -> None:
    """Write a table in which these `words`, such as a class `1.10`, must stay as they are."""
    if Path(path).suffix.lower() == ".xlsx":
        # A workbook gets a number for text that looks like one, which would lose the last 0.
        at_risk = [word for word in words if "." in word and word.endswith("0")]
        texts = (one for one in frame if one.dtype == pl.String and one.is_in(at_risk).any())
        frame = frame.with_columns(one.cast(pl.Categorical) for one in texts)
    write_table(frame, path)
