"""Gathering a file's batches: all of them, or a random sample of their rows."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source


def filled_batches(source: Source) -> Iterator[Batch]:
    """The batches that have rows, of which there is at least one."""
    is_empty = True
    for batch in source.batches():
        if batch.cells.height:
            is_empty = False
            _refuse_long_cells(batch, source)
            yield batch
    if is_empty:
        line = source.details.get("header_line")
        raise CuedropError(
            f"{source.at(line) if line else source.name}: there is a header but no rows. "
            "Save the table again with its rows."
        )


def _refuse_long_cells(batch: Batch, source: Source) -> None:
    longest = batch.cells.select(pl.col(pl.String).str.len_bytes().max())
    for name, length in longest.to_dict().items():
        if (length.item() or 0) > limits.CELL_BYTES:
            row = batch.cells[name].str.len_bytes().arg_max() or 0
            raise limits.cell_too_long(f"{source.at(batch.lines[row])}, column {name!r}")


def all_rows(source: Source) -> Batch:
    """Every row. A file past the limit is refused long before it has filled memory."""
    held, rows, is_counted = [], 0, False
    for batch in filled_batches(source):
        held.append(batch)
        rows += len(batch.lines)
        if rows > limits.ROWS / 10 and not is_counted:
            if source.has_more_rows_than(limits.ROWS):
                raise CuedropError(
                    f"{source.name} has more than the limit of {limits.ROWS:,} rows. "
                    "Read a random sample of it with --sample N."
                )
            is_counted = True
    return Batch.joined(held)


def sampled_rows(source: Source, size: int, seed: int) -> Batch:
    """A uniform sample, in the file's order: each row draws a lot, and the lowest are kept."""
    if not 1 <= size <= limits.ROWS:
        raise CuedropError(f"--sample must be from 1 to {limits.ROWS:,} rows, not {size}.")
    if seed < 0:
        raise CuedropError(f"The seed of a sample must be 0 or more, not {seed}.")
    rng = np.random.default_rng(seed)
    held: list[Batch] = []
    lots, bar, rows = np.empty(0), 1.0, 0
    for batch in filled_batches(source):
        drawn = rng.random(len(batch.lines))
        rows += len(drawn)
        held.append(batch.where(drawn <= bar))
        lots = np.concatenate([lots, drawn[drawn <= bar]])
        if len(lots) > 2 * size:
            bar = np.partition(lots, size - 1)[size - 1]
            held, lots = [Batch.joined(held).where(lots <= bar)], lots[lots <= bar]
    source.details["sampled_from"] = rows
    if rows <= size:
        return Batch.joined(held)
    source.notes.append(f"This is a random sample of {size:,} of the file's {rows:,} rows.")
    return Batch.joined(held).where(lots <= np.partition(lots, size - 1)[size - 1])
