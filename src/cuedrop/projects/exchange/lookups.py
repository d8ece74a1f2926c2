"""Rows whose outcomes the owner should look up: chosen ones to teach, random ones to score on."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError, require_count
from cuedrop.learning.arrays import Flags
from cuedrop.learning.lookups import MOST_LOOKUPS, worth_looking_up
from cuedrop.projects.exchange.layout import exported_cells
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.setup import Setup
from cuedrop.projects.split import HALF, draw_lots
from cuedrop.projects.workspace import Workspace
from cuedrop.scoring import beside


def suggest(workspace: Workspace, count: int) -> pl.DataFrame:
    require_count("The number of rows", count, least=1)
    if count > MOST_LOOKUPS:
        raise CuedropError(
            f"At most {MOST_LOOKUPS:,} rows are suggested at a time. Add their outcomes, then ask "
            "for more."
        )
    snapshot = workspace.snapshot()
    setup, history = snapshot.setup, snapshot.history
    among = _unknown(history, len(setup.table), history.lookups.drawn)
    # Rows that would be taught anyway, so that the held-out ones stay a fair sample.
    spare = among & (draw_lots(setup, history) >= setup.settings.holdout)
    rows = worth_looking_up(snapshot.learner(), count, spare if spare.sum() >= count else among)
    with workspace.writing() as (journal, setup):
        history = journal.history
        is_free = _unknown(history, len(setup.table), history.lookups.drawn)
        wanted = rows[is_free[rows]].tolist()
        if news := sorted(set(wanted) - history.lookups.suggested):
            journal.list_lookups(suggested=news)
    return _form(wanted, setup)


def draw(workspace: Workspace, count: int) -> pl.DataFrame:
    require_count("The number of rows", count, least=1)
    with workspace.writing() as (journal, setup):
        history = journal.history
        lots = draw_lots(setup, history)
        taught = np.flatnonzero(lots >= max(setup.settings.holdout, HALF)).tolist()
        among = np.flatnonzero(_unknown(history, len(lots), {*history.lookups.suggested, *taught}))
        wanted = among[np.argsort(lots[among], stable=True)[:count]].tolist()
        if news := sorted(set(wanted) - history.lookups.drawn):
            journal.list_lookups(drawn=news)
    return _form(wanted, setup)


def listed_again(workspace: Workspace, rows: Sequence[int]) -> pl.DataFrame:
    """A list that was made earlier. A new one would differ, once answers or outcomes have come."""
    snapshot = workspace.snapshot()
    listed = snapshot.history.lookups
    if others := set(rows) - listed.suggested - listed.drawn:
        raise CuedropError(f"Row {min(others)} was never listed to be looked up. Make a new list.")
    return _form(rows, snapshot.setup)


def _unknown(history: ProjectHistory, rows: int, taken: set[int]) -> Flags:
    flags = np.ones(rows, dtype=bool)
    flags[[*history.outcomes.known(), *taken, *history.batches.withdrawn_rows]] = False
    if not flags.any():
        raise CuedropError(
            "No row is left to look up: each that could serve has an outcome, or is already listed."
        )
    return flags


def _form(rows: Sequence[int], setup: Setup) -> pl.DataFrame:
    """The rows, with a column to fill in."""
    own = pl.DataFrame({"row": rows, "outcome": None}, {"row": pl.Int64, "outcome": pl.String})
    return beside(own, exported_cells(setup, rows))
