"""A list of rows as a user gives it: positions, ids, or a table that holds either."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables import Table, names
from cuedrop.tables.identity import find_ids


def listed_rows(given: Any, table: Table, id_column: str | None) -> tuple[int, ...]:
    """The rows' positions, ascending. A number is a position, and a text is an id."""
    if isinstance(given, Table):
        given = _from_table(given, id_column)
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise CuedropError(f"The fixed rows must be a list of positions or ids, not {given!r}.")
    given = list(given)
    by_id: dict[str, int] = {}
    if id_column is not None and (texts := [one.strip() for one in given if isinstance(one, str)]):
        found = find_ids(pl.Series(texts), table[id_column].written())
        by_id = dict(zip(texts, found.tolist(), strict=True))
    rows = set()
    for one in given:
        row = by_id.get(one.strip()) if isinstance(one, str) else one
        if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= int(row) < len(table):
            ids = f", or a value of the column {id_column!r} as text" if id_column else ""
            raise CuedropError(
                f"There is no row {one!r} for the fixed rows. Each is a position from 0 to "
                f"{len(table) - 1}{ids}."
            )
        rows.add(int(row))
    return tuple(sorted(rows))


def _from_table(listed: Table, id_column: str | None) -> list[object]:
    if id_column is not None and (name := names.find(id_column, listed.names)):
        return [listed[name].text(row) for row in range(len(listed))]
    if name := names.find("row", listed.names):
        values = (listed[name].value(row) for row in range(len(listed)))
        return [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
    raise CuedropError(
        "The table of fixed rows needs the project's id column (see --id-column), or a column "
        "'row' of positions from 0."
    )
