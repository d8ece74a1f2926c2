"""Which outcomes the model is taught, and which are held out to score it on.

Each row has a lot, drawn from the seed and its position, so the side that a late outcome falls on
does not depend on its class, or on when it comes. docs/exchange.md gives the rules.
"""

from collections.abc import Hashable, Mapping

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.projects.labels import read_labels
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.settings import Settings
from cuedrop.tables import Table


def split_outcomes(table: Table, settings: Settings) -> tuple[dict[int, str], dict[int, str]]:
    """A new project's truth column: those taught, and the same share of each class held out."""
    taught: dict[int, str] = {}
    held_out: dict[int, str] = {}
    if settings.truth_column is not None:
        known = _known(table, settings.truth_column, settings)
        rng = np.random.default_rng(settings.seed)
        for name in settings.classes:
            rows = rng.permutation([row for row, label in known.items() if label == name]).tolist()
            cut = round(settings.holdout * len(rows))
            held_out |= dict.fromkeys(rows[:cut], name)
            taught |= dict.fromkeys(rows[cut:], name)
    return taught, held_out


def draw_lots(settings: Settings, rows: int) -> Floats:
    """A number from 0 to 1 for each row. Those below `holdout` are not taught."""
    return keyed_rng(settings.seed, Purpose.HOLDOUT).random(rows)


def save_outcomes(journal: ProjectJournal, outcomes: Mapping[int, str], rows: int) -> None:
    """Log new and corrected outcomes. The table has so many `rows`."""
    if not outcomes:
        return
    history = journal.history
    known, listed = history.outcomes, history.lookups
    lots, holdout = draw_lots(history.settings, rows), history.settings.holdout
    chosen = (listed.asked_blind | listed.suggested) - listed.drawn
    scored_share = holdout * _room_for_chosen(history, outcomes, chosen, rows)

    def side_of(row: int) -> str:
        if row in known.taught or row in listed.suggested:
            return "taught"
        if row in listed.drawn or (row in known.held_out and row not in chosen):
            return "held_out"
        if lots[row] >= holdout:
            return "taught"
        return "set_aside" if row in chosen and lots[row] >= scored_share else "held_out"

    changes: dict[str, dict[int, Hashable]] = {side: {} for side in known.sides}
    for row in {*outcomes, *chosen}:
        label = outcomes.get(row, known.of(row))
        if label is not None and known.sides[side := side_of(row)].get(row) != label:
            changes[side][row] = label
    journal.set_outcomes(**changes)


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
    apart = history.lookups.drawn | history.lookups.known_from_the_start
    known = {*history.outcomes.known(), *outcomes} - apart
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
