"""Adding rows to a project that has begun."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cuedrop.learning.arrays import Indices
from cuedrop.projects.exchange.batches import Arrival, digest_of
from cuedrop.projects.exchange.known_rows import Alike, find_known, pair_off
from cuedrop.projects.labels import read_labels
from cuedrop.projects.settings import Settings
from cuedrop.projects.split import settle
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import Column, ColumnSpec, Table, conform, describe_shift, warn
from cuedrop.tables.identity import NO_ROW


@dataclass(frozen=True)
class AddedRows:
    """How many rows were new, how many were `known` already, and the outcomes that they brought."""

    added: int
    known: int
    outcomes: int
    warnings: tuple[str, ...]
    batch: int | None = None
    """The number by which to withdraw them, unless nothing changed."""

    def __str__(self) -> str:
        known = f" Already in the project: {self.known:,}." * bool(self.known)
        outcomes = f" New outcomes: {self.outcomes:,}." * bool(self.outcomes)
        return f"New rows: {self.added:,}.{known}{outcomes}"


def required_columns(table: Table, settings: Settings) -> list[ColumnSpec]:
    spare = {*settings.exclude} - {settings.id_column, settings.group_column, *settings.protected}
    return [spec for spec in table.specs if spec.name not in (*spare, settings.truth_column)]


def warn_of_unfit_ids(ids: Column) -> None:
    """A project may start with such ids, but its owner should not learn of it weeks later."""
    written = ids.written()
    if count := (written.is_null() | written.is_duplicated()).sum():
        warn(
            f"{count:,} rows have a blank or repeated {ids.name}, so later files of rows or "
            "outcomes cannot name them by it. To mend that, start again with one id a row. If "
            "it names a person with several rows, give it as --group."
        )


def add_rows(
    workspace: Workspace, arrival: Arrival, alike: Alike | None, dry_run: bool
) -> AddedRows:
    data, settings = arrival.table, workspace.setup.settings
    truth, key = settings.truth_column, settings.id_column
    lines, warnings = _with_every_column(data, workspace.setup.table, settings)
    outcomes = {}
    if truth is not None and truth in data:
        outcomes = read_labels(data, truth, settings.classes, settings.mapping or {})
    # An excluded column may change from file to file, as the date of an export does.
    ids = {column.name for column in lines.columns if column.kind == "id" and column.name in data}
    left_out = {truth, *({*settings.exclude} - ids)}
    given = [name for name in lines.names if name not in left_out]
    digest = digest_of(lines.drop(*{*lines.names} - {*given}).to_polars(), outcomes)

    with workspace.writing(dry_run) as (journal, setup):
        history, table = journal.history, setup.standing_table
        alike = "same" if history.batches.given_before(digest) else alike
        # Another process may have added rows and levels since.
        lines = _read_with(table, lines)
        attributes = [column.name for column in setup.visibility.attributes]
        places = find_known(lines.drop(*{*lines.names} - {*given}), table, key, attributes, alike)
        rows = np.where(is_new := places == NO_ROW, NO_ROW, setup.standing[places])
        if setup.withdrawn:
            gone = np.array(sorted(setup.withdrawn))
            rows[is_new] = _returning(lines.take(is_new), workspace.table_as_given(), gone, given)
        fresh = lines.take(is_fresh := rows == NO_ROW)
        rows[is_fresh] = len(setup.table) + np.arange(len(fresh))
        told = {int(rows[line]): label for line, label in outcomes.items()}
        # An old file must not undo a correction.
        agreed = {row: one for row, one in told.items() if history.outcomes.of(row) in (None, one)}
        news = sum(history.outcomes.of(row) is None for row in told)
        if len(agreed) < len(told):
            warnings.append(
                f"The project has another outcome for {len(told) - len(agreed):,} of the known "
                "rows, and keeps it. To correct outcomes, use `cuedrop outcomes`."
            )
        result = AddedRows(int(is_new.sum()), int((~is_new).sum()), news, ())
        if not dry_run and (result.added or news):
            later = rows[rows >= len(setup.table) - sum(history.added_batches)]
            if len(fresh):
                workspace.store.add_rows(fresh)
            batch = arrival.log(journal, "rows", digest, rows=later.tolist(), outcomes=agreed)
            settle(journal, workspace.setup)
            result = replace(result, batch=batch)
    if result.added:
        watched = table.drop(*settings.exclude, *filter(None, [truth]))
        warnings += describe_shift(watched, lines.take(is_new))
    return replace(result, warnings=tuple(warnings))


def _with_every_column(data: Table, table: Table, settings: Settings) -> tuple[Table, list[str]]:
    required = required_columns(table, settings)
    lines, warnings = conform(data, required)
    if extra := [name for name in data.names if name not in table]:
        warnings.append(f"The project has no column {', '.join(map(repr, extra))}: left out.")
    others = [
        data[name] if name in data else Table({name: [None] * len(data)})[name]
        for name in table.names
        if name not in lines.names
    ]
    return _read_with(table, Table.from_columns([*lines.columns, *others])), warnings


def _read_with(table: Table, lines: Table) -> Table:
    """The lines, with the levels that they would have after the table's rows."""
    return table.take([0]).extended(lines).take(np.arange(1, len(lines) + 1))


def _returning(lines: Table, table: Table, withdrawn: Indices, names: Sequence[str]) -> Indices:
    """A withdrawn row that comes again unchanged gets its place back, and with it its answers."""
    lines = _read_with(table, lines)
    found = pair_off([lines[n] for n in names], [table[n].take(withdrawn) for n in names])
    return np.where(found == NO_ROW, NO_ROW, withdrawn[found])
