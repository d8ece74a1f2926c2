"""The ways in which people write that a value is missing."""

import polars as pl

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
