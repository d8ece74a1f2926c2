"""Results as tidy frames."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

import numpy as np
import polars as pl

from cuedrop.evaluation import METRICS
from cuedrop.simulation.results.summary import Score
from cuedrop.simulation.running.grid import Cell, Grid
from cuedrop.simulation.running.repeat import Run

_ESTIMATE = pl.Struct(dict.fromkeys(["value", "low", "high"], pl.Float64))


def curves_frame(grid: Grid, runs: Mapping[Cell, Run]) -> pl.DataFrame:
    """One row a point of a run's curve."""
    cells = grid.cells()
    ordered = [runs[cell] for cell in cells]
    owners = np.repeat(np.arange(len(cells)), [len(run.labels) for run in ordered])
    points = pl.DataFrame(cells, schema=Cell._fields, orient="row")[owners].with_columns(
        labels=np.concatenate([run.labels for run in ordered]),
        **dict(zip(METRICS, np.hstack([run.scores for run in ordered]), strict=True)),
    )
    return _with_parts(points, grid)


def summary_frame(grid: Grid, scores: Iterable[Score]) -> pl.DataFrame:
    """One row a score; each estimate is three columns."""
    estimates = ("gain", "effectiveness")
    frame = pl.DataFrame(
        [asdict(score) for score in scores],
        schema_overrides={"labels_needed": pl.Int64, **dict.fromkeys(estimates, _ESTIMATE)},
    )
    ends = (pl.col(n).struct.rename_fields([n, f"{n}_low", f"{n}_high"]) for n in estimates)
    return _with_parts(frame.with_columns(ends).unnest(estimates), grid)


def hidden_frame(grid: Grid, runs: Mapping[Cell, Run]) -> pl.DataFrame:
    """One row an attribute and arm: the percentage of the queries that hid it."""
    rows = []
    for first in (cell for cell in grid.cells() if cell.repeat == 0):
        repeats = [runs[first._replace(repeat=number)].hidden for number in range(grid.repeats)]
        shares = zip(grid.problems[first.table].attributes, np.mean(repeats, axis=0), strict=True)
        rows += [(first.table, first.annotator, first.arm, name, share) for name, share in shares]
    columns = ["table", "annotator", "arm", "attribute", "hidden"]
    return _with_parts(pl.DataFrame(rows, schema=columns, orient="row"), grid)


def _with_parts(frame: pl.DataFrame, grid: Grid) -> pl.DataFrame:
    """Spell each arm out, after its name."""
    parts = pl.DataFrame([{"arm": arm.name, **arm.parts} for arm in grid.arms])
    first = ["table", "annotator", *parts.columns]
    return frame.join(parts, on="arm", maintain_order="left").select(*first, pl.exclude(first))
