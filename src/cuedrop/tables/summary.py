"""What a table holds, in terms that do not depend on how its file was spelled."""

from typing import Any

import numpy as np

from cuedrop.tables.column import Column, Numbers, moment_of
from cuedrop.tables.names import fold

_LISTED_LEVELS = 30


def summarise(column: Column) -> dict[str, Any]:
    filled = column.numbers[~np.isnan(column.numbers)].astype(np.float64, copy=False)
    summary = {"name": column.name, "kind": column.kind, "missing": len(column) - len(filled)}
    if column.levels:
        return summary | _summarise_levels(column, filled)
    if column.kind not in ("number", "date") or not len(filled):
        return summary
    figures = {"min": filled.min(), "median": np.median(filled), "max": filled.max()}
    if column.kind == "date":
        moments = {key: str(moment_of(days)) for key, days in figures.items()}
        return summary | {key: text.removesuffix(" 00:00:00") for key, text in moments.items()}
    figures["mean"] = filled.mean()
    # Excel keeps fifteen digits, and the same table saved there should give the same figures.
    return summary | {key: float(f"{figure:.12g}") + 0.0 for key, figure in figures.items()}


def _summarise_levels(column: Column, positions: Numbers) -> dict[str, Any]:
    counts = np.bincount(positions[positions >= 0].astype(np.intp), minlength=len(column.levels))
    order = np.arange(len(counts)) if column.kind == "ordered" else np.argsort(-counts, stable=True)
    listed = {fold(column.levels[level]): int(counts[level]) for level in order[:_LISTED_LEVELS]}
    return {"distinct": int(np.count_nonzero(counts)), "levels": listed}
