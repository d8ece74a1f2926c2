"""Which of a project's rows the lines of another table are about.

An id or a row's number proposes a row, and the values that both tables have must bear it out.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Flags, Indices
from cuedrop.projects.setup import Setup
from cuedrop.tables import Column, Table, conform
from cuedrop.tables.identity import SEVERAL_ROWS, find_ids, look_rewritten, plain_ids, positions
from cuedrop.tables.likeness import (
    UNLIKELY,
    at_one_precision,
    chance_of_a_twin,
    differing_cells,
    fingerprints,
)

Match: TypeAlias = Literal["id", "order"]
"""What the user vouches for, so that nothing else need bear it out."""

_MANY = 1 / 4


def find_rows(
    data: Table, lines: Sequence[int], setup: Setup, numbers: Column | None, match: Match | None
) -> list[int]:
    """The project's row for each of these lines. `numbers` is a column that counts rows from 0."""
    chosen, standing, key = np.array(lines, np.intp), setup.standing, setup.settings.id_column
    values = _Values(data.take(chosen), setup, with_ids=match == "order")
    names = [data[key]] if key is not None and key in data else []
    keys = [one.take(chosen).written() for one in [*names, *filter(None, [numbers])]]
    if match == "order":
        places = _in_order(chosen, len(data), len(standing))
    elif keys:
        places = _by_keys(keys, bool(names), values, setup)
    elif len(data) == len(standing) and values.bear_out_order(chosen):
        places = chosen
    elif (places := values.places()).min() < 0 or match == "id":
        raise _cannot_tell(data, setup)
    if match != "id":
        values.check(places, keys[0] if keys and match is None else None)
    return list(standing[places].tolist())


class _Values:
    """The columns that the lines share with the rows that stand. A place is one among those."""

    def __init__(self, lines: Table, setup: Setup, with_ids: bool) -> None:
        settings, self._setup, self._count = setup.settings, setup, len(lines)
        self._theirs: list[Column] = []
        self._ours: list[Column] = []
        for column in setup.standing_table.columns:
            is_left_out = column.name in settings.exclude and column.kind != "id"
            is_key = column.name == settings.id_column and not with_ids
            is_mute = column.name == settings.truth_column or column.kind == "constant"
            if column.name in lines and not (is_left_out or is_key or is_mute):
                # A column that cannot be read like the project's only shares its name.
                with suppress(CuedropError):
                    read = conform(lines, [column.spec])[0][column.name]
                    theirs, ours = at_one_precision(read, column)
                    self._theirs.append(theirs)
                    self._ours.append(ours)

    @property
    def are_telling(self) -> bool:
        return bool(self._ours) and self._count * chance_of_a_twin(self._ours) < UNLIKELY

    def places(self) -> Indices:
        """The one row that has each line's values, NO_ROW or SEVERAL_ROWS."""
        if not self._ours:
            return np.full(self._count, SEVERAL_ROWS)
        return positions(*(pl.Series(fingerprints(one)) for one in (self._theirs, self._ours)))

    def bear_out_order(self, places: Indices) -> bool:
        """Whether the columns that agree in every line would have shown another order."""
        agree = [not column.any() for column in self._differences(places)]
        agreeing = [column for column, does in zip(self._ours, agree, strict=True) if does]
        if not agreeing:
            return False
        attributes = {column.name for column in self._setup.visibility.attributes}
        # Rows that nothing tells apart may change places.
        is_all = not self._setup.settings.id_column and attributes <= {c.name for c in agreeing}
        return is_all or pl.Series(fingerprints(agreeing)).is_unique().all()

    def check(self, places: Indices, keys: pl.Series | None) -> None:
        """A line may have been edited a little, unless that makes it the image of another row."""
        if not self._ours:
            return
        is_filled = np.array([~np.isnan(column.numbers) for column in self._theirs])
        differs = self._differences(places) & is_filled
        if not differs.any():
            return
        is_elsewhere = np.isin(fingerprints(self._theirs), fingerprints(self._ours))
        is_unlike = 2 * differs.sum(axis=0) > is_filled.sum(axis=0)
        if differs.any(axis=0).mean() < _MANY:  # Among lines that fit, one change proves nothing.
            is_unlike &= differs.sum(axis=0) > 1
            is_elsewhere &= chance_of_a_twin(self._ours) < UNLIKELY
        if not (wrong := (differs.any(axis=0) & is_elsewhere) | is_unlike).any():
            return
        line = int(wrong.argmax())
        at, place = int(differs[:, line].argmax()), int(places[line])
        theirs, ours = self._theirs[at], self._ours[at]
        if keys is None:
            which, mend = f"row {self._setup.standing[place]}", "The lines are in another order."
        elif keys.name != self._setup.settings.id_column and not self._differ(places - 1):
            which, mend = f"row {keys[line]}", "The project's rows count from 0: take 1 off each."
        else:
            which = f"{keys.name} {keys[line]!r}"
            mend = (
                f"Check the column {keys.name!r}. If it is right, and the values have changed "
                'since, pass --match id (match="id").'
            )
        raise CuedropError(
            f"The line for {which} has {ours.name} {theirs.text(line)!r}, but that row has "
            f"{ours.text(place)!r}. {mend} Nothing was added."
        )

    def _differ(self, places: Indices) -> bool:
        return bool(places.min() < 0 or self._differences(places).any())

    def _differences(self, places: Indices) -> Flags:
        """Shape (columns, lines)."""
        pairs = zip(self._theirs, self._ours, strict=True)
        found = [differing_cells(theirs, ours.take(places)) for theirs, ours in pairs]
        return np.array(found, bool).reshape(len(found), len(places))


def _by_keys(keys: list[pl.Series], has_ids: bool, values: _Values, setup: Setup) -> Indices:
    """By the first key. Where that fails, by the second, or by values that only one row has."""
    numbers, key = pl.Series(setup.standing), setup.settings.id_column
    known = setup.standing_table[key].written() if has_ids and key else numbers
    places = find_ids(keys[0], known)
    if len(keys) > 1 and places.min() < 0:
        by_number = find_ids(keys[1], numbers)
        is_same = plain_ids(known.gather(by_number.clip(0))).eq_missing(plain_ids(keys[0]))
        places = np.where((places < 0) & (by_number >= 0) & is_same.to_numpy(), by_number, places)
    if has_ids and places.min() < 0 and values.are_telling:
        by_values = values.places()
        is_free = (by_values >= 0) & ~np.isin(by_values, places)
        is_free &= (places == SEVERAL_ROWS) | look_rewritten(keys[0], known)
        places = np.where((places < 0) & is_free, by_values, places)
    if len(lost := np.flatnonzero(places < 0)):
        count = "several rows" if places[lost[0]] == SEVERAL_ROWS else "no row"
        more = f", and {len(lost) - 1:,} more cannot be found" * (len(lost) > 1)
        mend = (
            "If the rows are new, add them with `cuedrop add`." if has_ids else "Rows count from 0."
        )
        raise CuedropError(
            f"The project has {count} with {keys[0].name} {keys[0][int(lost[0])] or ''!r}{more}"
            f"{', apart from any that were withdrawn' * bool(setup.withdrawn)}. "
            f"Mend or remove such lines. {mend}"
        )
    return places


def _in_order(chosen: Indices, lines: int, rows: int) -> Indices:
    if lines != rows:
        raise CuedropError(
            f"To be matched by order, the file needs a line for each of the {rows:,} rows, but it "
            f"has {lines:,}."
        )
    return chosen


def _cannot_tell(data: Table, setup: Setup) -> CuedropError:
    key, rows = setup.settings.id_column, len(setup.standing)
    mend = f"Add {f'the id column {key!r}, or ' if key else ''}a column 'row' that counts from 0."
    if len(data) == rows:
        mend += ' If the lines are in the order of the rows, pass --match order (match="order").'
    for column in data.columns if key else ():
        ids, known = column.written(), setup.standing_table[str(key)].written()
        if column.name not in setup.table and find_ids(ids, known).min() >= 0:
            mend = f"If the column {column.name!r} holds the ids, rename it to {key!r}."
    return CuedropError(
        f"Cannot tell which of the project's {rows:,} rows these {len(data):,} are about. {mend}"
    )
