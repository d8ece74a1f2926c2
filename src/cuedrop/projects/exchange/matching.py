"""Which of a project's rows the lines of another table are about."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Flags, Indices
from cuedrop.projects.setup import Setup
from cuedrop.tables import Column, Table, conform, fold, warn

NO_ROW, SEVERAL_ROWS = -1, -2
_DIGITS_KEPT = 12  # A spreadsheet keeps 15.


def find_rows(data: Table, lines: Sequence[int], setup: Setup, numbers: Column | None) -> list[int]:
    """The project's row for each of these lines. `numbers` is a column that counts rows from 0.

    Rows are found by their id, else by number, else by order, else by the values of both tables.
    """
    table, key, chosen = setup.table, setup.settings.id_column, np.array(lines, dtype=np.intp)
    if key is not None and key in data:
        ids = data[key].take(chosen).written()
        return _all_found(find_ids(ids, table[key].written()), ids)
    theirs, ours = _shared_columns(data.take(chosen), setup)
    if numbers is not None:
        written = numbers.take(chosen).written()
        rows = _all_found(find_ids(written, pl.int_range(len(table), eager=True)), written)
    elif len(data) == len(table):
        rows = list(lines)
        if not ours:
            warn("The rows were matched by their order alone, since no column tells them apart.")
    else:
        return _by_values(theirs, ours, len(data), setup)
    _check_same_rows(theirs, ours, np.array(rows))
    return rows


def find_ids(ids: pl.Series, known: pl.Series) -> Indices:
    """Each id's position among the known ones, NO_ROW or SEVERAL_ROWS.

    An id that is not found as written may be a number that lost its zeros in a spreadsheet.

    >>> find_ids(pl.Series(["b", "7", "c", "a"]), pl.Series(["a", "007", "a", "b"])).tolist()
    [3, 1, -1, -2]
    """
    known = known.cast(pl.String)
    rows = _positions(ids, known)
    if (lost := rows == NO_ROW).any():
        plain = (
            one.str.replace(r"^0*([0-9]+)([.,]0+)?$", "$1") for one in (ids.filter(lost), known)
        )
        rows[lost] = _positions(*plain)
    return rows


def differing_cells(theirs: Column, ours: Column) -> Flags:
    """Where two columns that were read alike hold other values, and not just other spellings."""
    left, right = theirs.written(), ours.written()
    differs = left.ne_missing(right).to_numpy(writable=True)
    if ours.has_numbers:
        close = np.isclose(theirs.numbers, ours.numbers, 10.0**-_DIGITS_KEPT, 0, equal_nan=True)
        return np.asarray(differs & ~close)
    differs &= ~(np.isnan(theirs.numbers) & np.isnan(ours.numbers))
    pairs = zip(left.filter(differs), right.filter(differs), strict=True)
    differs[differs] = [fold(one or "") != fold(other or "") for one, other in pairs]
    return differs


def fingerprints(columns: Sequence[Column]) -> NDArray[np.uint64]:
    """A hash of each row's values."""
    values = (
        pl.Series(c.name, c.numbers, pl.Float64, nan_to_null=True).round_sig_figs(_DIGITS_KEPT)
        if c.has_numbers
        else c.written().set(pl.Series(np.isnan(c.numbers)), None)
        for c in columns
    )
    return pl.DataFrame(list(values)).hash_rows().to_numpy()


def _positions(wanted: pl.Series, known: pl.Series) -> Indices:
    index = known.to_frame("key").with_row_index("row").filter(known.is_in(wanted.implode()))
    row = pl.when(pl.len() == 1).then(pl.col("row").first().cast(pl.Int64)).otherwise(SEVERAL_ROWS)
    found = wanted.to_frame("key").join(
        index.group_by("key").agg(row=row), "key", how="left", maintain_order="left"
    )
    return found["row"].fill_null(NO_ROW).to_numpy().astype(np.intp)


def _all_found(rows: Indices, keys: pl.Series) -> list[int]:
    if len(lost := np.flatnonzero(rows < 0)):
        count = "several rows" if rows[lost[0]] == SEVERAL_ROWS else "no row"
        more = f", and {len(lost) - 1:,} more cannot be found" * (len(lost) > 1)
        raise CuedropError(
            f"The project has {count} with {keys.name} {keys[int(lost[0])] or ''!r}{more}. "
            "Mend or remove such lines or, if the rows are new, add them with `cuedrop add`."
        )
    return list(rows.tolist())


def _shared_columns(data: Table, setup: Setup) -> tuple[list[Column], list[Column]]:
    """The columns of both tables that can tell rows apart: the data's, then the project's."""
    theirs, ours = [], []
    for column in setup.table.columns:
        is_outcome = column.name == setup.settings.truth_column
        is_left_out = column.name in setup.settings.exclude and column.kind != "id"
        if column.name in data and not (is_outcome or is_left_out or column.kind == "constant"):
            # A column that cannot be read like the project's only shares its name.
            with suppress(CuedropError):
                theirs.append(conform(data, [column.spec])[0][column.name])
                ours.append(column)
    return theirs, ours


def _by_values(theirs: list[Column], ours: list[Column], count: int, setup: Setup) -> list[int]:
    if ours:
        rows = _positions(pl.Series(fingerprints(theirs)), pl.Series(fingerprints(ours)))
        if (rows >= 0).all():
            return list(rows.tolist())
    key = setup.settings.id_column
    raise CuedropError(
        f"Cannot tell which of the project's {len(setup.table):,} rows these {count:,} are about. "
        f"Add {f'the id column {key!r}, or ' if key else ''}a column 'row' that counts from 0."
    )


def _check_same_rows(theirs: list[Column], ours: list[Column], rows: Indices) -> None:
    """A line may have been edited a little, unless that makes it the image of another row."""
    differs = np.array(
        [differing_cells(a, b.take(rows)) for a, b in zip(theirs, ours, strict=True)]
    )
    if not differs.any():
        return
    is_elsewhere = differs.any(axis=0) & np.isin(fingerprints(theirs), fingerprints(ours))
    if (wrong := is_elsewhere | (2 * differs.sum(axis=0) > len(ours))).any():
        line = int(wrong.argmax())
        place, row = int(differs[:, line].argmax()), int(rows[line])
        raise CuedropError(
            f"The column {ours[place].name!r} differs from the project's, so the rows may be in "
            f"another order: it has {theirs[place].text(line)!r} where row {row} has "
            f"{ours[place].text(row)!r}. Give a column 'row' that counts the project's rows from 0."
        )
