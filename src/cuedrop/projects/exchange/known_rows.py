"""Which lines of a file of rows the project has already."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import numpy as np
import polars as pl
from scipy.special import bdtrc

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.learning.arrays import Indices
from cuedrop.tables import Column, Table
from cuedrop.tables.identity import NO_ROW, SEVERAL_ROWS, find_ids, look_rewritten
from cuedrop.tables.likeness import (
    UNLIKELY,
    at_one_precision,
    chance_of_a_twin,
    differing_cells,
    fingerprints,
)

Alike: TypeAlias = Literal["same", "new"]
"""What the user says that lines are which have a known row's values, but not its id."""

_FEW_LOST = 0.1  # So many new cases may be expected among the lines that are taken for known.


def find_known(
    lines: Table,
    table: Table,
    key: str | None,
    attributes: Sequence[str],
    alike: Alike | None,
) -> Indices:
    """The row of `table` that each line repeats, or NO_ROW. Only the lines' columns count."""
    if alike not in (None, *get_args(Alike)):
        raise unknown_name("choice for `alike`", alike, get_args(Alike))
    pairs = [at_one_precision(column, table[column.name]) for column in lines.columns]
    lines, table = (Table.from_columns(one) for one in zip(*pairs, strict=True))
    if key is not None:
        rows = _by_ids(lines, table, key)
    else:
        rows = np.full(len(lines), NO_ROW)
        twins = _Twins(lines, table, rows, lines.names)
        if alike is None and not twins.are_surely_copies and len(twins.rows) < len(table):
            raise _ask(
                f"{len(twins.rows):,} of the {len(lines):,} lines have the values of known rows, "
                "and without an id column they may be other cases that look alike."
            )
        rows[twins.lines] = NO_ROW if alike == "new" else twins.rows
    # The others may be known rows whose ids, or other columns beside the attributes, have changed.
    twins = _Twins(lines, table, rows, attributes)
    if alike == "same" and (key is not None or twins.are_no_accident):
        rows[twins.lines] = twins.rows
    elif alike is None and len(twins.rows):
        _refuse_disguised(twins, lines, table, key)
    return rows


class _Twins:
    """The lines that have no row yet, but equal a free row in these columns; and those rows."""

    def __init__(self, lines: Table, table: Table, rows: Indices, names: Sequence[str]) -> None:
        left, free = np.flatnonzero(rows == NO_ROW), np.setdiff1d(np.arange(len(table)), rows)
        self._ours, self._tries = [table[name] for name in names], len(left)
        found = pair_off([lines[n].take(left) for n in names], [c.take(free) for c in self._ours])
        self.lines, self.rows = left[found != NO_ROW], free[found[found != NO_ROW]]

    @property
    def are_no_accident(self) -> bool:
        return bool(
            len(self.rows) and bdtrc(len(self.rows) - 1, self._tries, self._chance) < UNLIKELY
        )

    @property
    def are_surely_copies(self) -> bool:
        others = self._tries - len(self.rows)
        return not len(self.rows) or (self.are_no_accident and others * self._chance < _FEW_LOST)

    @cached_property
    def _chance(self) -> float:
        """That a new case has a twin: in theory, or as often as the known rows have."""
        seen = pl.Series(fingerprints(self._ours)).is_duplicated().to_numpy().mean()
        return max(chance_of_a_twin(self._ours), float(seen))


def _refuse_disguised(twins: _Twins, lines: Table, table: Table, key: str | None) -> None:
    if key is None:
        if twins.are_no_accident:
            raise _ask(f"{len(twins.rows):,} lines differ from known rows only in ids or notes.")
        return
    ids, known = lines[key].written().gather(twins.lines), table[key].written()
    if (is_suspect := look_rewritten(ids, known) | twins.are_no_accident).any():
        first = int(is_suspect.argmax())
        raise _ask(
            f"{is_suspect.sum():,} lines have the values of known rows under other ids: "
            f"{key} {ids[first]!r} is like {known[int(twins.rows[first])]!r}."
        )


def pair_off(theirs: Sequence[Column], ours: Sequence[Column]) -> Indices:
    """Pair the nth of their rows that have some values with the nth of ours that have them."""
    nth = pl.col("key").cum_count().over("key")
    left = pl.DataFrame({"key": fingerprints(theirs)}).with_columns(nth=nth)
    right = pl.DataFrame({"key": fingerprints(ours)}).with_row_index("row")
    # Numbering is slow, and most of our rows have no counterpart.
    right = right.join(left, "key", "semi", maintain_order="left").with_columns(nth=nth)
    found = left.join(right, ["key", "nth"], "left", maintain_order="left")
    return found["row"].cast(pl.Int64).fill_null(NO_ROW).to_numpy().astype(np.intp)


def _by_ids(lines: Table, table: Table, key: str) -> Indices:
    compared = [name for name in lines.names if name != key]
    ids, known = lines[key].written(), table[key].written()
    if ids.has_nulls():
        raise _refusal(
            f"{ids.null_count():,} of the rows have no {key}, the first being row "
            f"{ids.is_null().arg_max()}, counted from 0. Give each an id."
        )
    if len(repeated := ids.filter(ids.is_duplicated())):
        raise _refusal(
            f"The {key} {repeated[0]!r} is repeated. Keep one row for each id, and check that no "
            "spreadsheet has rounded them."
        )
    rows = find_ids(ids, known)
    if (is_shared := rows == SEVERAL_ROWS).any():
        # Its values may tell which it is. If they do not, it is no new row either.
        shared = np.flatnonzero(is_shared)
        rows[shared] = pair_off(lines.take(shared).columns, table.columns)
        if len(lost := shared[rows[shared] == NO_ROW]):
            raise _refusal(
                f"The project has several rows with {key} {ids[int(lost[0])]!r}. Remove that line."
            )
    found = np.flatnonzero(rows != NO_ROW)
    pairs = [(lines[name].take(found), table[name].take(rows[found])) for name in compared]
    differs = np.array([differing_cells(*pair) for pair in pairs])
    # Where case or zeros tell ids apart, a new one is only nearly a known one.
    is_other = (ids.gather(found) != known.gather(rows[found])).to_numpy()
    is_other = is_other & (2 * differs.sum(axis=0) > len(compared))
    if (is_changed := differs.any(axis=0) & ~is_other).any():
        line = int(is_changed.argmax())
        theirs, ours = pairs[int(differs[:, line].argmax())]
        raise _refusal(
            f"The project already has {key} {ids[int(found[line])]!r}, and its {ours.name} is "
            f"{ours.text(line)!r}, not {theirs.text(line)!r}. A row cannot change, since answers "
            "rest on it. Remove the line, give it a new id, or withdraw the batch that brought it."
        )
    rows[found[is_other]] = NO_ROW
    return rows


def _ask(doubt: str) -> CuedropError:
    return _refusal(
        f'{doubt} If they are those rows, pass --alike same (alike="same"). If they are new '
        "cases, pass --alike new."
    )


def _refusal(why: str) -> CuedropError:
    return CuedropError(f"{why} Nothing was added.")
