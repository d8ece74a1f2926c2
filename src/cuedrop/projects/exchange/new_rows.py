"""Adding rows to a project that has begun."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Indices
from cuedrop.projects.exchange import matching
from cuedrop.projects.exchange.files import text_of
from cuedrop.projects.exchange.matching import NO_ROW
from cuedrop.projects.exchange.split import save_outcomes
from cuedrop.projects.labels import read_labels
from cuedrop.projects.settings import Settings
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import Column, ColumnSpec, Table, conform, describe_shift, warn


@dataclass(frozen=True)
class AddedRows:
    """How many rows were new, how many were `known` already, and the outcomes that they brought."""

    added: int
    known: int
    outcomes: int
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        known = f" Already in the project: {self.known:,}." * bool(self.known)
        outcomes = f" New outcomes: {self.outcomes:,}." * bool(self.outcomes)
        return f"New rows: {self.added:,}.{known}{outcomes}"


def required_columns(table: Table, settings: Settings) -> list[ColumnSpec]:
    return [spec for spec in table.specs if spec.name != settings.truth_column]


def warn_of_unfit_ids(ids: Column) -> None:
    """A project may start with such ids, but its owner should not learn of it weeks later."""
    written = ids.written()
    if count := (written.is_null() | written.is_duplicated()).sum():
        warn(
            f"{count:,} rows have a blank or repeated {ids.name}, so later files of rows or "
            "outcomes cannot name them by it. To mend that, start again with one id a row."
        )


def add_rows(workspace: Workspace, source: Any) -> AddedRows:
    setup = workspace.setup
    required, truth = required_columns(setup.table, setup.settings), setup.settings.truth_column
    data = text_of(source, required)
    lines, warnings = conform(data, required)
    outcomes: dict[int, str] = {}
    if truth is not None:
        given = data if truth in data else Table({truth: [None] * len(data)})
        outcomes = read_labels(given, truth, setup.settings.classes)
        lines = Table.from_columns([*lines.columns, given[truth]])
    if extra := [name for name in data.names if name not in setup.table]:
        warnings.append(f"The project has no column {', '.join(map(repr, extra))}: left out.")

    with workspace.writing() as (journal, setup):
        # Another process may have added rows and levels since.
        history, table, key = journal.history, setup.table, setup.settings.id_column
        lines = table.take([0]).extended(lines).take(np.arange(1, len(lines) + 1))
        compared = [name for name in table.names if name not in (truth, key)]
        if key is None:
            rows = _find_repeats(lines, table, compared, history.added_batches, warnings)
        else:
            rows = _find_known(lines, table, key, compared)
        new = lines.take(is_new := rows == NO_ROW)
        rows[is_new] = len(table) + np.arange(len(new))
        if len(new):
            workspace.store.add_rows(new)
        told = {int(rows[line]): label for line, label in outcomes.items()}
        # An old file must not undo a correction.
        news = {row: label for row, label in told.items() if history.outcomes.of(row) is None}
        save_outcomes(journal, news, len(table) + len(new))
        if count := sum(history.outcomes.of(row) != label for row, label in told.items()):
            warnings.append(
                f"The project has another outcome for {count:,} of the known rows, and keeps it. "
                "To correct outcomes, use `cuedrop outcomes`."
            )
    if len(new):
        watched = table.drop(*setup.settings.exclude, *filter(None, [truth]))
        warnings += describe_shift(watched, new)
    warn(*warnings)
    return AddedRows(len(new), len(lines) - len(new), len(news), tuple(warnings))


def _find_known(lines: Table, table: Table, key: str, compared: list[str]) -> Indices:
    """The row that has each line's id, if any does."""
    ids = lines[key].written()
    if ids.has_nulls():
        raise CuedropError(
            f"{ids.null_count():,} of the rows have no {key}, the first being row "
            f"{ids.is_null().arg_max()}, counted from 0. Give each an id. Nothing was added."
        )
    if len(repeated := ids.filter(ids.is_duplicated())):
        raise CuedropError(
            f"The {key} {repeated[0]!r} is repeated. Keep one row for each id. Nothing was added."
        )
    rows = matching.find_ids(ids, table[key].written())
    if (shared := rows == matching.SEVERAL_ROWS).any():
        raise CuedropError(
            f"The project has several rows with {key} {ids[int(shared.argmax())]!r}. "
            "Remove that line. Nothing was added."
        )
    known = np.flatnonzero(rows != NO_ROW)
    for name in compared:
        theirs, ours = lines[name].take(known), table[name].take(rows[known])
        if (differs := matching.differing_cells(theirs, ours)).any():
            place = int(differs.argmax())
            raise CuedropError(
                f"The project already has {key} {ids[int(known[place])]!r}, and its {name} is "
                f"{ours.text(place)!r}, not {theirs.text(place)!r}. A row cannot change, since "
                "answers rest on it. Remove the line, or give it a new id. Nothing was added."
            )
    return rows


def _find_repeats(
    lines: Table, table: Table, compared: list[str], batches: list[int], warnings: list[str]
) -> Indices:
    """Without ids: the row that each line repeats, if any.

    If the first rows were all different, then equal values mean the same row. Otherwise two cases
    may well look alike, and lines count as repeats only if they hold a whole earlier batch.
    """
    theirs, ours = (matching.fingerprints([one[n] for n in compared]) for one in (lines, table))
    bounds = np.cumsum([0, len(table) - sum(batches), *batches]).tolist()
    if pl.Series(ours[: bounds[1]]).is_unique().all():
        return _pair_off(theirs, ours)
    rows = np.full(len(theirs), NO_ROW)
    for start, end in pairwise(bounds):
        left = np.flatnonzero(rows == NO_ROW)
        if end - start <= len(left):
            paired = _pair_off(theirs[left], ours[start:end])
            if np.count_nonzero(found := paired != NO_ROW) == end - start:
                rows[left[found]] = start + paired[found]
    if count := np.count_nonzero(np.isin(theirs[rows == NO_ROW], ours)):
        warnings.append(
            f"{count:,} of the new rows equal earlier ones. Without an id column, they were taken "
            "for other cases that look alike."
        )
    return rows


def _pair_off(theirs: NDArray[np.uint64], ours: NDArray[np.uint64]) -> Indices:
    """Pair the nth of their rows that have some values with the nth of ours that have them."""
    left, right = (
        pl.DataFrame({"key": keys}).with_columns(nth=pl.col("key").cum_count().over("key"))
        for keys in (theirs, ours)
    )
    found = left.join(right.with_row_index("row"), ["key", "nth"], "left", maintain_order="left")
    return found["row"].cast(pl.Int64).fill_null(NO_ROW).to_numpy().astype(np.intp)
