"""Writing tables so that they read back the same and cannot run as formulas."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import Column, as_series, as_text
from cuedrop.tables.frames import simplified
from cuedrop.tables.parsing.formulas import escape
from cuedrop.tables.table import Table, cells_of
from cuedrop.tables.writing.atomic import replacing
from cuedrop.tables.writing.workbook import PLAIN_NUMBER, write_workbook


def write_table(data: Any, path: str | PathLike[str]) -> None:
    """Write a `Table` or a frame as .csv, .tsv, .xlsx, .parquet or .jsonl, whole or not at all.

    A table's values are written as they were read: `00123` and `52,000` stay just so.
    """
    if isinstance(data, Table) and Path(path).suffix.lower() in (".parquet", ".jsonl"):
        data = pl.DataFrame([_typed_if_plain(column) for column in data.columns])
    write_batches([data], path)


def write_batches(frames: Iterable[Any], path: str | PathLike[str]) -> None:
    """Write tables or frames that have the same columns to one file, holding one at a time."""
    check_suffixes(path)
    with replacing(path) as temporary:
        _WRITERS[Path(path).suffix.lower()](_with_same_columns(map(_as_frame, frames)), temporary)


def check_suffixes(*paths: str | PathLike[str] | None) -> None:
    """Refuse a name under which no table can be written."""
    for path in paths:
        if path is not None and Path(path).suffix.lower() not in _WRITERS:
            raise CuedropError(
                f"Cannot write {path}: end its name with one of {', '.join(_WRITERS)}."
            )


def _as_frame(data: Any) -> pl.DataFrame:
    if isinstance(data, Table):
        return pl.DataFrame([_as_read(column) for column in data.columns])
    if isinstance(data, pl.DataFrame):
        return data
    return pl.DataFrame({name: as_series(cells) for name, cells in cells_of(data).items()})


def _as_read(column: Column) -> pl.Series:
    cells = as_series(column.cells).alias(column.name)
    return column.written() if cells.dtype == pl.String else cells


def _typed_if_plain(column: Column) -> pl.Series:
    cells = _as_read(column)
    is_text = column.kind == "number" and cells.dtype == pl.String
    return column.typed() if is_text and cells.str.contains(PLAIN_NUMBER).all() else cells


def _with_same_columns(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    first = next(frames, None)
    if first is None or not first.width:
        raise CuedropError("There is nothing to write: give at least one frame with columns.")
    for frame in chain([first], frames):
        if frame.columns != first.columns:
            raise CuedropError(f"Expected the columns {first.columns}, but got {frame.columns}.")
        yield frame


def _write_delimited(frames: Iterator[pl.DataFrame], path: Path, separator: str) -> None:
    with path.open("wb") as file:
        for index, frame in enumerate(frames):
            names = escape(pl.Series(frame.columns))
            safe = pl.DataFrame(dict(zip(names, map(_escaped, frame), strict=True)))
            safe.write_csv(file, include_header=index == 0, separator=separator)


def _escaped(cells: pl.Series) -> pl.Series:
    cells = simplified(cells)
    if cells.dtype.is_numeric():
        return cells
    # A NUL would make the whole file pass for binary, in cuedrop as in other programs.
    return escape(as_text(cells).str.replace_all("\0", "\ufffd", literal=True))


def _write_json_lines(frames: Iterator[pl.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for frame in frames:
            pl.DataFrame({cells.name: simplified(cells) for cells in frame}).write_ndjson(file)


def _write_parquet(frames: Iterator[pl.DataFrame], path: Path) -> None:
    # By way of parts, since a column's type is known only once every frame has been seen.
    with TemporaryDirectory(prefix=".cuedrop-", dir=path.parent) as folder:
        parts = []
        for index, frame in enumerate(frames):
            part = Path(folder, f"{index}.parquet")
            frame.write_parquet(part, compression="lz4")
            parts.append(pl.scan_parquet(part, glob=False, hive_partitioning=False))
        pl.concat(parts, how="vertical_relaxed").sink_parquet(path)


_WRITERS: dict[str, Callable[[Iterator[pl.DataFrame], Path], None]] = {
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".xlsx": write_workbook,
    ".parquet": _write_parquet,
    ".jsonl": _write_json_lines,
}
