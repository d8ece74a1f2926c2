"""When two ids are the same, whatever a spreadsheet did to one of them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

NO_ROW, SEVERAL_ROWS = -1, -2

# What marks a cell as text in a spreadsheet, and the decimals that it gives a whole number.
_RESPELLINGS = (
    (r"""^(?:'(.+)|="(.*)")$""", "$1$2"),
    (r"^([0-9,' ]+)\.0{1,2}$|^([0-9.' ]+),0{1,2}$", "$1$2"),
)
_GROUPED = r"^[0-9]{1,3}([.,' ][0-9]{3})+$"
_ROUNDED = r"^[0-9][.,]?[0-9]*[eE]\+[0-9]+$|^[0-9]{15}0+$"


def plain_ids(ids: pl.Series) -> pl.Series:
    """The form in which ids are compared where their spellings differ.

    >>> plain_ids(pl.Series(["007", "5,001", "'Ln  4", "12.0", "1.10"])).to_list()
    ['7', '5001', 'ln 4', '12', '1.10']
    """
    text = ids.cast(pl.String).str.normalize("NFKC").str.to_lowercase()
    text = text.str.replace_all(r"\s+", " ").str.strip_chars()
    for pattern, kept in _RESPELLINGS:
        text = text.str.replace(pattern, kept)
    text = text.str.replace_all("[.,' ]", "").zip_with(text.str.contains(_GROUPED), text)
    return text.str.replace(r"^0*([0-9]+)$", "$1").alias(ids.name)


def find_ids(ids: pl.Series, known: pl.Series) -> NDArray[np.intp]:
    """Each id's position among the known ones, NO_ROW or SEVERAL_ROWS.

    Where some are respelled, all may be: then `7` could be the known `7` or the known `007`.

    >>> find_ids(pl.Series(["B", "7", "c", "a"]), pl.Series(["a", "007", "a", "b"])).tolist()
    [3, 1, -1, -2]
    """
    exact = positions(ids.cast(pl.String), known.cast(pl.String))
    if not (lost := exact == NO_ROW).any():
        return exact
    loose = positions(plain_ids(ids), plain_ids(known))
    return loose if (loose[lost] != NO_ROW).any() else exact


def positions(wanted: pl.Series, known: pl.Series) -> NDArray[np.intp]:
    """As `find_ids`, for values that must be equal."""
    index = known.to_frame("key").with_row_index("row").filter(known.is_in(wanted.implode()))
    row = pl.when(pl.len() == 1).then(pl.col("row").first().cast(pl.Int64)).otherwise(SEVERAL_ROWS)
    found = wanted.to_frame("key").join(
        index.group_by("key").agg(row=row), "key", how="left", maintain_order="left"
    )
    return found["row"].fill_null(NO_ROW).to_numpy().astype(np.intp)


def look_rewritten(ids: pl.Series, known: pl.Series) -> NDArray[np.bool_]:
    """Which ids have lost digits, or are of a form that no known id has, as a date would be.

    >>> look_rewritten(pl.Series(["12-9", "2-Jan", "3.1E+11"]), pl.Series(["1-2"])).tolist()
    [False, True, True]
    """
    theirs, ours = (
        one.str.replace_all(r"\pL+", "a").str.replace_all("[0-9]+", "9") for one in (ids, known)
    )
    is_odd = ~theirs.is_in(ours.unique().implode()) | ids.str.contains(_ROUNDED)
    return is_odd.fill_null(False).to_numpy()
