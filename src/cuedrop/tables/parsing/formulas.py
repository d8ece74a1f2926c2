"""The escape that keeps a spreadsheet from running a CSV cell as a formula."""

import polars as pl

# Apostrophes count as part of the danger, so that a cell which already has one reads back whole.
_RISKY = r"'*\s*[-=+@＝＋－＠]"
_HARMLESS = r"^([-+]\p{Sc}?[0-9.,]*[0-9]([eE][-+]?[0-9]+)? ?[%\p{Sc}]?|[-+][-+/]*)$"


def escape(cells: pl.Series) -> pl.Series:
    """Put an apostrophe before text that begins with =, +, - or @, but not numbers or signs.

    >>> escape(pl.Series(["=1+1", "+4.18", "+", "a=b"])).to_list()
    ["'=1+1", '+4.18', '+', 'a=b']
    """
    is_risky = cells.str.contains(f"^{_RISKY}") & ~cells.str.contains(_HARMLESS)
    return ("'" + cells).zip_with(is_risky.fill_null(False), cells).alias(cells.name)


def unescape(cells: pl.Series) -> pl.Series:
    if not cells.str.starts_with("'").any():
        return cells
    return cells.str.replace(f"^'({_RISKY})", "$1")
