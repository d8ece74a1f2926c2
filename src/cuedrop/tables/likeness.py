"""Rows with equal values: whether they are copies of one case, or alike by chance."""

from collections.abc import Sequence
from itertools import compress, count

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.tables.column import Column
from cuedrop.tables.identity import plain_ids

UNLIKELY = 0.01
_DIGITS_KEPT = 12  # A spreadsheet keeps 15.
# Numbers with so many decimals are the same if they differ in the last, or as float32 does.
_FINE, _SINGLE = 6, 1.2e-7
_GLANCE_ROWS = 10_000
# Values that more rows share than both of these are a common profile, such as all zeros.
_MOST_COPIES, _MOST_COPIES_SHARE = 10, 0.01


def at_one_precision(theirs: Column, ours: Column) -> tuple[Column, Column]:
    """Two columns that were read alike, such that numbers which were only rounded are equal."""
    left, right = (np.asarray(one.numbers, np.float64) for one in (theirs, ours))
    if ours.kind != "number" or np.isnan(right).all():
        return theirs, ours
    written = left[:: 1 + len(left) // _GLANCE_ROWS]
    is_enough = (np.array_equal(written.round(n), written, True) for n in range(_FINE))
    if (decimals := next(compress(count(), is_enough), None)) is None:
        known = np.unique(right[~np.isnan(right)])
        nearest = known[((known[1:] + known[:-1]) / 2).searchsorted(left)]
        left = np.where(np.isclose(left, nearest, _SINGLE, 10.0**-_FINE), nearest, left)
    else:  # As a spreadsheet rounds: a half goes up.
        scale = 10.0**decimals
        left, right = (
            np.trunc(x * scale + np.copysign(0.5 + 1e-7, x)) / scale for x in (left, right)
        )
    return Column(theirs.spec, theirs.cells, left), Column(ours.spec, ours.cells, right)


def differing_cells(theirs: Column, ours: Column) -> NDArray[np.bool_]:
    """Where two columns that were read alike hold other values, and not just other spellings."""
    if ours.has_numbers:
        close = np.isclose(theirs.numbers, ours.numbers, 10.0**-_DIGITS_KEPT, 0, equal_nan=True)
        return np.asarray(~close & theirs.written().ne_missing(ours.written()).to_numpy())
    return _comparable(theirs).ne_missing(_comparable(ours)).to_numpy()


def fingerprints(columns: Sequence[Column]) -> NDArray[np.uint64]:
    """A hash of each row's values."""
    return pl.DataFrame([_comparable(one) for one in columns]).hash_rows().to_numpy()


def chance_of_a_twin(columns: Sequence[Column]) -> float:
    """How likely a new case is to equal one of these rows, were the columns independent."""
    rows, expected = len(columns[0]), float(len(columns[0]))
    for column in columns:
        counts = _comparable(column).unique_counts().to_numpy().astype(float)
        # One pair is added, since values that have not recurred yet still may.
        expected *= (counts @ (counts - 1) + 2) / (rows * (rows - 1) + 2)
    return float(-np.expm1(-expected))


def cases_of(attributes: Sequence[Column], group: Column | None) -> NDArray[np.intp]:
    """For each row, the first row of its case: the rows of one group, and any copies of them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size, prints = len(attributes[0]), fingerprints(attributes)
    rows = np.arange(size)
    copies = _first_alike(pl.Series(prints))
    if (copies != rows).any():
        is_copied = np.bincount(copies)[copies] <= max(_MOST_COPIES, _MOST_COPIES_SHARE * size)
        copies = np.where(is_copied & (chance_of_a_twin(attributes) < UNLIKELY), copies, rows)
    if group is None:
        return copies
    ends = np.tile(rows, 2), np.append(copies, _first_alike(plain_ids(group.filled())))
    links = coo_array((np.ones(2 * size), ends), shape=(size, size))
    return _first_alike(pl.Series(connected_components(links, directed=False)[1]))


def _first_alike(keys: pl.Series) -> NDArray[np.intp]:
    """A row without a key is like no other."""
    row, key = pl.col("row"), pl.col("key")
    first = pl.when(key.is_null()).then(row).otherwise(row.min().over(key))
    frame = keys.to_frame("key").with_row_index("row")
    return frame.select(first).to_series().to_numpy().astype(np.intp)


def _comparable(column: Column) -> pl.Series:
    if column.has_numbers:
        numbers = pl.Series(column.name, column.numbers, pl.Float64, nan_to_null=True)
        return numbers.round_sig_figs(_DIGITS_KEPT)
    return plain_ids(column.filled())
