"""Writing tables so that they read back the same and cannot run as formulas."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import Column, ColumnSpec, as_series, as_text
from cuedrop.tables.frames import simplified
from cuedrop.tables.parsing.formulas import escape
from cuedrop.tables.table import Table, cells_of
from cuedrop.tables.writing.atomic import replacing
from cuedrop.tables.writing.workbook import PLAIN_NUMBER, write_workbook

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl")


def write_table(data: Any, path: str | PathLike[str], *, numbers: Collection[str] = ()) -> None:
    """Write a `Table` or a frame as .csv, .tsv, .xlsx, .parquet or .jsonl, whole or not at all.

    A table's values are written as they were read: `00123` and `52,000` stay just so.
    `numbers` names a frame's columns whose text stands for numbers, and which xlsx stores as such.
    """
    if isinstance(data, Table):
        numbers = number_names(column.spec for column in data.columns)
        if Path(path).suffix.lower() in (".parquet", ".jsonl"):
            data = pl.DataFrame([_typed_if_plain(column) for column in data.columns])
    write_batches([data], path, numbers=numbers)


def write_batches(
    frames: Iterable[Any], path: str | PathLike[str], *, numbers: Collection[str] = ()
) -> None:
    """Write tables or frames that have the same columns to one file, holding one at a time."""
    check_suffixes(path)
    with replacing(path) as draft:
        fill_draft(draft, frames, numbers)


def fill_draft(draft: Path, frames: Iterable[Any], numbers: Collection[str]) -> None:
    """Write in the format that the suffix names. Scratch files go in the draft's folder."""
    checked = _with_same_columns(map(_as_frame, frames))
    match draft.suffix.lower():
        case ".xlsx":
            write_workbook(checked, draft, numbers)
        case ".parquet":
            _write_parquet(checked, draft)
        case ".jsonl":
            _write_json_lines(checked, draft)
        case suffix:
            _write_delimited(checked, draft, "\t" if suffix == ".tsv" else ",")


def number_names(specs: Iterable[ColumnSpec]) -> set[str]:
    """The columns in which text such as `1.500` is a number, and its point a decimal one."""
    return {spec.name for spec in specs if spec.kind == "number" and spec.decimal != ","}


def check_suffixes(*paths: str | PathLike[str] | None) -> None:
    """Refuse a name under which no table can be written."""
    for path in paths:
        if path is not None and Path(path).suffix.lower() not in _SUFFIXES:
            raise CuedropError(
                f"Cannot write {path}: end its name with one of {', '.join(_SUFFIXES)}."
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
    parts = []
    for index, frame in enumerate(frames):
        part = path.with_name(f"part-{index}")
        frame.write_parquet(part, compression="lz4")
        parts.append(pl.scan_parquet(part, glob=False, hive_partitioning=False))
    pl.concat(parts, how="vertical_relaxed").sink_parquet(path)
