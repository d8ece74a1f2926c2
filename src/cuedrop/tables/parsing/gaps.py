"""The ways in which people write that a value is missing."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import polars as pl

from cuedrop.tables.column import Cells, Column, as_series, as_text
from cuedrop.tables.names import fold, resolve

# A code or several for every column, or for a column's name. The key None means every column.
Codes = str | float | Iterable[str | float]
Gaps = Codes | Mapping[str, Codes] | Mapping[str | None, Codes]

# Among words, `NA` may be Namibia, `None` an answer and `-` the opposite of `+`.
SURE_GAP_WORDS = frozenset(
    {"", "?", "n/a", "N/A", "#N/A", "<NA>", "null", "NULL", "nan", "NaN", "\\N"}
)
GAP_WORDS = frozenset(
    {word.lower() for word in SURE_GAP_WORDS}
    | {"na", "n.a.", "none", "nil", "nat", "missing", ".", "..", "-", "--", "–", "—"}
)


def is_gap_among_words(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().is_in(list(SURE_GAP_WORDS)).fill_null(True)


def is_gap_among_numbers(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase().is_in(list(GAP_WORDS)).fill_null(True)


def codes_by_column(gaps: Gaps | None, names: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {name: [] for name in names}
    for column, codes in gaps.items() if isinstance(gaps, Mapping) else [(None, gaps)]:
        listed = codes if isinstance(codes, Iterable) and not isinstance(codes, str) else [codes]
        for name in names if column is None else [resolve(column, names)]:
            found[name] += [str(code).replace("−", "-") for code in listed if code is not None]
    return found


def with_gap_codes(codes: Sequence[str], cells: Cells, read: Callable[[Cells], Column]) -> Column:
    """Read a column in which these codes are gaps too. Its cells stay as they were written."""
    if not codes:
        return read(cells)
    text = as_text(cells).str.strip_chars().str.to_lowercase().str.replace(r"[.,]00?$", "")
    is_code = text.is_in([fold(code) for code in codes]).fill_null(False)
    column = read(as_series(cells).set(is_code, None) if is_code.any() else cells)
    numbers = column.numbers
    if column.kind == "id":  # Row 999 keeps its id.
        return read(cells) if is_code.any() else column
    if column.kind == "number":  # So that -99.9 is found in `-99,90` too.
        sizes = pl.Series(codes).str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()
        numbers = np.where(np.isin(numbers, sizes.astype(numbers.dtype)), np.nan, numbers)
    return Column(column.spec.with_gaps(codes), cells, numbers)


def suspected_gap_code(column: Column) -> int | None:
    """A number such as -200 or 9999 that comes again and again, far from all the others."""
    if column.kind != "number" or not len(column):
        return None
    numbers = column.numbers[:: max(1, len(column) // 50_000)]
    for extreme in (np.fmin.reduce(numbers), np.fmax.reduce(numbers)):
        if not re.fullmatch("-[1-9]0+|-?9{2,}", f"{extreme:.15g}"):
            continue
        others = numbers[(numbers != extreme) & ~np.isnan(numbers)]
        if np.count_nonzero(numbers == extreme) > 1 and len(np.unique(others[:1000])) > 5:
            is_far = np.abs(others - extreme).min() > np.ptp(others)
            if is_far or extreme < 0 <= others.min():
                return int(extreme)
    return None
