"""Taking a frame, a Table or a table's file, and writing one."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from cuedrop.projects.settings import Settings
from cuedrop.tables import ColumnSpec, ReadOptions, Table, load_table, write_table

PathLike: TypeAlias = str | os.PathLike[str]

_NO_WORDS = pl.Series(dtype=pl.String)


def text_of(data: Any, like: Sequence[ColumnSpec] = ()) -> Table:
    """A table whose columns the project will interpret, so that no kind is guessed for them."""
    return load_table(data, ReadOptions(as_text=list), like)


def write_frame(frame: pl.DataFrame, path: PathLike, table: Table, settings: Settings) -> None:
    """Write one of a project's tables, in which a class, name or id such as `1.10` stays so."""
    if Path(path).suffix.lower() == ".xlsx":
        words = [pl.Series(settings.classes), frame.get_column("annotator", default=_NO_WORDS)]
        if settings.id_column is not None:
            words.append(table[settings.id_column].written())
        # A workbook gets a number for text that looks like one, which would lose the last 0.
        every = pl.concat(one.cast(pl.String) for one in words)
        at_risk = every.filter(every.str.contains(r"\..*0$")).implode()
        texts = (one for one in frame if one.dtype == pl.String and one.is_in(at_risk).any())
        frame = frame.with_columns(one.cast(pl.Categorical) for one in texts)
    write_table(frame, path)
