"""Parquet stores a repeated value once, so a file of a few kilobytes can stand for gigabytes."""

from collections.abc import Iterator, Sequence

import polars as pl

from cuedrop.tables.files import limits
from cuedrop.tables.files.parquet.parts import Part

_CELL_BYTES = 8


def frames_within_limits(
    parts: Sequence[Part], columns: int, place: object
) -> Iterator[pl.DataFrame]:
    """Each frame is measured while its repeats still share their memory."""
    limits.check_columns(columns, place)
    stored = sum(part.stored_bytes() for part in parts)
    unpacked = _CELL_BYTES * columns * sum(part.height() for part in parts)
    limits.check_parquet(unpacked, stored, place)
    for part in parts:
        for frame in part.frames():
            unpacked += sum(_further_bytes(cells.alias("")) for cells in frame)
            limits.check_parquet(unpacked, stored, place)
            yield frame


def _further_bytes(cells: pl.Series) -> int:
    """What text and lists take beyond their cells."""
    if cells.dtype in (pl.Categorical, pl.Enum):
        return int(cells.cat.len_bytes().cast(pl.Int64).sum())
    if cells.dtype in (pl.String, pl.Binary):
        return int(cells.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
    if cells.dtype == pl.Struct:
        inner = cells.struct.unnest().get_columns()
    else:
        inner = [cells.explode()] if cells.dtype in (pl.List, pl.Array) else []
    return sum(_CELL_BYTES * len(one) + _further_bytes(one) for one in inner)
