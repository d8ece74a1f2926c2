"""The items of a list and the words of a text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_WORDS = 2000
_FEWEST_ROWS = 5
# An item ends at a separator, or at the quotes and brackets of a list that a program wrote.
_ITEM = r"""[^;,|\n"\[\]'\s](?:[^;,|\n"\[\]]*[^;,|\n"\[\]'\s.])?"""
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = r"\p{Han}|[\w--\p{Han}]+[+#]*"


def split(cells: pl.Series, kind: str) -> pl.Series:
    """Each cell's distinct items or words, in lower case.

    >>> split(pl.Series(["Python; SQL  Server", '["R", "r"]']), "list").to_list()
    [['python', 'sql server'], ['r']]
    >>> split(pl.Series(["Knows C++, not Go."]), "text").to_list()
    [['knows', 'c++', 'not', 'go']]
    """
    plain = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[^\S\n]+", " ")
    found = plain.str.extract_all(_ITEM if kind == "list" else _WORD)
    return found.list.unique(maintain_order=True)


def fewest_rows(rows: int) -> int:
    """How many are several, in a table of so many rows."""
    return _FEWEST_ROWS if rows >= 20 * _FEWEST_ROWS else 2


def telling_words(cells: pl.Series, kind: str) -> tuple[str, ...]:
    """Those that several rows have and several lack, the commonest first."""
    least = fewest_rows(len(cells))
    counts = split(cells, kind).alias("word").explode().drop_nulls().value_counts()
    telling = counts.filter(pl.col("count").is_between(least, cells.count() - least))
    return tuple(telling.sort("count", "word", descending=[True, False])["word"])


def mentions_in(cells: pl.Series, kind: str, words: Sequence[str]) -> "csr_array[np.float32]":
    """Shape (rows, words): 1 where a cell has that word."""
    from scipy.sparse import csr_array

    pairs = split(cells, kind).to_frame("word").with_row_index("row").explode("word")
    known = pairs.with_columns(pl.col("word").cast(pl.Enum(words), strict=False)).drop_nulls()
    places = known["row"].to_numpy(), known["word"].to_physical().to_numpy()
    return csr_array((np.ones(len(known), np.float32), places), shape=(len(cells), len(words)))
