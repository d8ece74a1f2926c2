"""Results as tidy frames."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple

import numpy as np
import polars as pl

from cuedrop.evaluation import METRICS, Estimate
from cuedrop.simulation.results.summary import Score
from cuedrop.simulation.running.grid import Cell, Grid
from cuedrop.simulation.running.repeat import Run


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
    """One row a score. An estimate is three columns, and each metric has columns of its own."""
    frame = pl.DataFrame([_flat(score) for score in scores], infer_schema_length=None)
    frame = frame.with_columns(pl.col(pl.Null).cast(pl.Float64)).cast({"labels_needed": pl.Int64})
    return _with_parts(frame, grid)


def _flat(score: Score) -> dict[str, object]:
    fields = {name: value for name, value in vars(score).items() if not isinstance(value, dict)}
    for metric in METRICS:
        fields[metric], fields[f"{metric}_gain"] = score.areas[metric], score.gains[metric]
        fields[f"final_{metric}"] = score.finals[metric]
        fields[f"commonest_{metric}"] = score.commonest[metric]
    fields["cheapest_cost"] = score.cheapest["cost"]
    del fields["top"], fields["top_class"]
    if top := score.top:
        fields |= {"top_k": top.k, "top_class": score.top_class}
        fields |= {"top_precision": top.precision, "top_base_rate": top.base_rate}
    flat: dict[str, object] = {}
    for name, value in fields.items():
        if isinstance(value, Estimate) or name == "effectiveness":
            ends = astuple(value) if value else (None, None, None)
            flat |= zip([name, f"{name}_low", f"{name}_high"], ends, strict=True)
        else:
            flat[name] = value
    return flat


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
