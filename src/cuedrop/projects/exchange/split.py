"""Which outcomes the model is taught, and which are held out to score it on.

Each row has a lot, drawn from the seed and its position, so the side that a late outcome falls on
does not depend on its class, or on when it comes. docs/exchange.md gives the rules.
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.learning.record.history import rows_by_class
from cuedrop.projects.labels import read_labels
from cuedrop.projects.settings import Settings
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.projects.storage.store import Store
from cuedrop.tables import Table


def split_outcomes(table: Table, settings: Settings) -> dict[str, Any]:
    """Split the truth column of a new project, holding out the same share of each class."""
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


def draw_lots(settings: Settings, rows: int) -> Floats:
    """A number from 0 to 1 for each row. Those below `holdout` are not taught."""
    return keyed_rng(settings.seed, Purpose.HOLDOUT).random(rows)


def save_outcomes(store: Store, outcomes: Mapping[int, str], rows: int) -> None:
    """Log new and corrected outcomes in the open transaction. The table has so many `rows`."""
    if not outcomes:
        return
    with store.reading() as history:
        lots, holdout = draw_lots(history.settings, rows), history.settings.holdout
        chosen = (history.asked_blind | history.suggested) - history.drawn
        scored_share = holdout * _room_for_chosen(history, outcomes, chosen, rows)

        def side_of(row: int) -> str:
            if row in history.taught or row in history.suggested:
                return "taught"
            if row in history.drawn or (row in history.held_out and row not in chosen):
                return "held_out"
            if lots[row] >= holdout:
                return "taught"
            return "set_aside" if row in chosen and lots[row] >= scored_share else "held_out"

        changes: dict[str, dict[int, Hashable]] = {"taught": {}, "held_out": {}, "set_aside": {}}
        for row in {*outcomes, *chosen}:
            label = outcomes.get(row, history.outcome(row))
            if label is not None and getattr(history, side := side_of(row)).get(row) != label:
                changes[side][row] = label
        store.append("outcomes", **{side: rows_by_class(one) for side, one in changes.items()})


def _room_for_chosen(
    history: ProjectHistory, outcomes: Mapping[int, str], chosen: set[int], rows: int
) -> float:
    """The share of the chosen rows' outcomes that a fair sample of the table has room for.

    The project chooses hard rows. To score on none of them would flatter the model, and to score
    on all would wrong it, if they are the rows whose outcomes were looked up.
    """
    settings = history.settings
    # Answers on held-out rows do not train, and these projects cannot spare them.
    if settings.holdout == 1 or settings.trial:
        return 0.0
    apart = history.drawn | history.known_from_the_start
    known = {*history.outcomes(), *outcomes} - apart
    others = rows - len(apart | chosen)
    if not (known_chosen := len(known & chosen)) or not others:
        return 1.0
    return min(1.0, (len(known) - known_chosen) / others * len(chosen) / known_chosen)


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
