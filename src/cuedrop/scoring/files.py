"""Scoring a file or a query a batch at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.learning import model_specs
from cuedrop.scoring.destinations import check_destinations
from cuedrop.scoring.folders import score_folder
from cuedrop.scoring.predictions import cells_frame, predictions_frame
from cuedrop.scoring.tally import Tally
from cuedrop.tables import Table, conform, read_batches, warn, write_batches


def predict_file(
    model: Any,
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    read: Callable[..., Iterable[Table]] = read_batches,
) -> int:
    """Write each row of `source` to `out` with its prediction, and count the rows.

    `source` is a table's file, a folder of Parquet files or a Delta table. For a folder, an `out`
    without a suffix becomes a folder with the same partitions, and `scheduler` is the address of
    a Dask cluster whose workers see both under the same paths. For a file that needs options,
    give such as `read=partial(read_batches, sheet="March")`.
    """
    check_destinations(out, source=source)
    folder, target = Path(source).expanduser(), Path(out).expanduser()
    if os.path.isdir(folder):  # noqa: PTH112 (a query may be too long for Path.is_dir)
        specs = model_specs(model)
        if read is not read_batches:  # Its options, such as codes for gaps, go to workers as specs.
            for first in islice(read(source, like=specs), 1):
                specs = conform(first, specs)[0].specs
        tally = score_folder(model, specs, folder.resolve(), target.resolve(), scheduler)
    elif scheduler is None:
        tally = Tally()
        write_batches(_scored(model, read(source, like=model_specs(model)), tally), target)
    else:
        raise CuedropError(
            "A cluster scores a folder of Parquet files or a Delta table, and this is no folder. "
            "Name the folder, or leave the scheduler out: one file streams on this machine."
        )
    warn(*tally.warnings(model))
    return tally.rows


def _scored(model: Any, tables: Iterable[Table], tally: Tally) -> Iterator[pl.DataFrame]:
    for table in tables:
        features = conform(table, model_specs(model))[0]
        tally.count(model, features, f"From row {tally.rows + 1:,} on")
        yield predictions_frame(cells_frame(table), features, model)
