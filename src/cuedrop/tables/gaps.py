"""The ways in which people write that a value is missing."""

import polars as pl

# Among words, `NA` may be Namibia, `None` an answer and `-` the opposite of `+`.
AMONG_WORDS = frozenset(
    {"", "?", "n/a", "N/A", "#N/A", "<NA>", "null", "NULL", "nan", "NaN", "\\N"}
)
AMONG_NUMBERS = frozenset(
    {word.lower() for word in AMONG_WORDS}
    | {"na", "n.a.", "none", "nil", "nat", "missing", ".", "..", "-", "--", "–", "—"}
)


def is_gap_among_words(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().is_in(list(AMONG_WORDS)).fill_null(True)


def is_gap_among_numbers(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase().is_in(list(AMONG_NUMBERS)).fill_null(True)
