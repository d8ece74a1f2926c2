"""Which columns of a file are the table's, and which are those that cuedrop wrote before them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import polars as pl

from cuedrop.audit.exports import LEADING_COLUMNS, is_export
from cuedrop.errors import CuedropError, unknown_name
from cuedrop.projects.exchange.matching import Match, find_rows
from cuedrop.projects.setup import Setup
from cuedrop.scoring import beside, cells_frame
from cuedrop.tables import Column, Table, fold

LOOKUP_COLUMNS = ("row", "outcome")


def exported_names(setup: Setup, leading: Sequence[str]) -> dict[str, str]:
    """The table's columns that are exported, and what each is called after the `leading` ones."""
    kept = {*setup.visibility.names, setup.settings.id_column}
    names = [name for name in setup.table.names if name in kept]
    joined = beside(pl.DataFrame(schema=list(leading)), pl.DataFrame(schema=names))
    return dict(zip(names, joined.columns[len(leading) :], strict=True))


def exported_cells(setup: Setup, rows: Sequence[int]) -> pl.DataFrame:
    columns = (setup.table[name] for name in exported_names(setup, ()))
    return cells_frame(Table.from_columns(columns).take(rows))


class Layout:
    """A table that was given to a project. It may be one that cuedrop wrote."""

    def __init__(self, data: Table, setup: Setup) -> None:
        self._data, self._setup = data, setup
        self.is_export = is_export(data.names) and data.names != setup.table.names
        leading = LEADING_COLUMNS if self.is_export else self._lookup_columns()
        own = {data.resolve(name) for name in leading if name in data}
        written_as = exported_names(setup, leading)
        self.renamed = {written: name for name, written in written_as.items() if written != name}
        # For each column of the file that is the table's, the table's name for it.
        self.names: dict[str, str] = {}
        for name in {**written_as, **dict.fromkeys(setup.table.names)}:
            if (written := written_as.get(name, name)) in data:
                self.names.setdefault(data.resolve(written), name)
        self.names = {theirs: ours for theirs, ours in self.names.items() if theirs not in own}

    def column(self, name: str) -> Column | None:
        """The column of this name, unless it is one of the table's."""
        is_there = name in self._data and self._data.resolve(name) not in self.names
        return self._data[name] if is_there else None

    def find_rows(self, lines: Sequence[int], match: Match | None) -> list[int]:
        if match not in (None, *get_args(Match)):
            raise unknown_name("way to match", match, get_args(Match))
        taken = {*self.names, *map(fold, self._setup.table.names)}
        others = [c for c in self._data.columns if not {c.name, fold(c.name)} & taken]
        columns = [_renamed(self._data[written], name) for written, name in self.names.items()]
        cells = Table.from_columns([*others, *columns])
        return find_rows(cells, lines, self._setup, self.column("row"), match)

    def holds_outcomes(self, name: str) -> bool:
        """Whether this is the truth column, or the one to fill in on a list of look-ups."""
        if name in self.names:
            return self.names[name] == self._setup.settings.truth_column
        return fold(name) == "outcome"

    def holds_predictions(self, name: str) -> bool:
        """Whether this is the column in which a model of cuedrop's wrote its guesses."""
        is_scored = any(fold(other).startswith("probability_") for other in self._data.names)
        is_named = re.fullmatch("prediction(_[0-9]+)?", fold(name)) is not None
        return is_scored and is_named and name not in self.names

    def refuse_predictions(self, label: str) -> None:
        if self.holds_predictions(label):
            raise CuedropError(
                f"The column {label!r} holds the model's own guesses, on which it would score "
                "perfectly. Name the column that says what really happened."
            )

    def refuse_a_leak(self, label: str) -> None:
        name = self.names.get(label)
        if name is not None and name in self._setup.visibility.names:
            raise CuedropError(
                f"The project uses a column {name!r}, so the model would read these answers off "
                "it. Start a project that excludes it or, if this is another column, rename it."
            )

    def _lookup_columns(self) -> Sequence[str]:
        """A list of rows to look up needs telling only if it renamed one of the table's columns."""
        table, data = self._setup.table, self._data
        renamed = exported_names(self._setup, LOOKUP_COLUMNS).values()
        is_list = "row" in data and any(name in data and name not in table for name in renamed)
        return LOOKUP_COLUMNS if is_list else ()


def _renamed(column: Column, name: str) -> Column:
    return Column(replace(column.spec, name=name), column.cells, column.numbers)
