"""Splitting a truth column into a part to teach and a part to measure on."""

from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.projects.labels import read_labels
from cuedrop.projects.settings import Settings
from cuedrop.tables import Table


def split_outcomes(table: Table, settings: Settings) -> dict[str, Any]:
    """The rows of each class that are taught, and those held out: the same share of each."""
    taught: dict[str, list[int]] = {}
    held_out: dict[str, list[int]] = {}
    if settings.truth_column is not None:
        known = _known(table, settings.truth_column, settings)
        rng = np.random.default_rng(settings.seed)
        for name in settings.classes:
            rows = rng.permutation([row for row, label in known.items() if label == name]).tolist()
            cut = round(settings.holdout * len(rows))
            held_out[name], taught[name] = sorted(rows[:cut]), sorted(rows[cut:])
    return {"taught": taught, "held_out": held_out}


def _known(table: Table, column: str, settings: Settings) -> dict[int, str]:
    known = read_labels(table, column, settings.classes)
    if not known:
        raise CuedropError(f"The truth column {column!r} is empty. Fill some rows, or exclude it.")
    if len(known) == len(table):
        raise CuedropError(
            f"The truth column {column!r} gives every row's outcome, which leaves nothing to ask. "
            "Leave it blank in the rows to be labelled, or exclude the column."
        )
    return known
