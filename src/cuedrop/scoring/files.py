"""Scoring a file or a query a batch at a time."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.learning import model_specs
from cuedrop.scoring.destinations import check_destinations
from cuedrop.scoring.folders import score_folder
from cuedrop.scoring.predictions import Predicting, cells_frame
from cuedrop.scoring.shortlist import Shortlist, ranked_class
from cuedrop.scoring.tally import Tally
from cuedrop.tables import ReadOptions, Table, conform, warn, write_batches
from cuedrop.tables.reading import read_batches
from cuedrop.tables.writing.formats import number_names


def predict_file(
    model: Any,
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    reasons: int = 0,
    top: int | None = None,
    top_class: object = None,
    scheduler: str | None = None,
    options: ReadOptions | None = None,
) -> int:
    """Write each row of `source` to `out` with its prediction, and count the rows scored.

    `source` is a table's file, a folder of Parquet files or a Delta table. For a folder, an `out`
    without a suffix becomes a folder with the same partitions, and `scheduler` is the address of
    a Dask cluster whose workers see both under the same paths. For a file that needs options,
    give such as `options=ReadOptions(sheet="March")`.

    `reasons` adds so many of each row's main reasons, in words. `top` writes only so many rows,
    ranked by their odds of `top_class`, which is by default the favourable class or else the last.
    """
    check_destinations(out, source=source)
    options = options or ReadOptions()
    if options.sample is not None or options.kinds:
        raise CuedropError(
            "Every row is scored, with the kinds that the model learned. "
            "Leave out --sample and --kind."
        )
    folder, target = Path(source).expanduser(), Path(out).expanduser()
    shortlist = _shortlist(model, top, top_class, target)
    predicting = Predicting(model, reasons, shortlist)
    # Path.is_dir would raise for a long address of a database.
    if os.path.isdir(folder) and options.query is None:  # noqa: PTH112
        tally = score_folder(predicting, folder.resolve(), target.resolve(), options, scheduler)
    elif scheduler is None:
        tally, tables = Tally(), read_batches(source, model_specs(model), options)
        frames, numbers = _scored(predicting, tables, tally), number_names(model_specs(model))
        write_batches(shortlist.ranked(frames) if shortlist else frames, target, numbers=numbers)
    else:
        raise CuedropError(
            "A cluster scores a folder of Parquet files or a Delta table, and this is no folder. "
            "Name the folder, or leave the scheduler out: one file streams on this machine."
        )
    warn(*tally.warnings(model))
    return tally.rows


def _shortlist(model: Any, top: int | None, named: object, out: Path) -> Shortlist | None:
    if top is None:
        if named is not None:
            raise CuedropError(
                "A class to rank by is for a shortlist. Give --top too (top= in Python)."
            )
        return None
    if not out.suffix:
        raise CuedropError(f"A shortlist is one file. Give it a suffix, as in {out.name}.csv.")
    if not getattr(model["classify"], "coef_", np.ones(1)).any():
        raise CuedropError(
            "No attribute gives any points, so all the rows tie. Restore a struck attribute, "
            "or collect answers that use others."
        )
    return Shortlist(top, ranked_class(model, named))


def _scored(
    predicting: Predicting, tables: Iterable[Table], tally: Tally
) -> Iterator[pl.DataFrame]:
    model = predicting.model
    for table in tables:
        features = conform(table, model_specs(model))[0]
        tally.count(model, features, f"From row {tally.rows + 1:,} on")
        yield predicting.frame(cells_frame(table), features)
