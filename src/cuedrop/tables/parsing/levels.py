"""Categories: `Yes`, `yes ` and `YES` are one level."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from cuedrop.tables.column import UNSEEN, Numbers
from cuedrop.tables.names import fold
from cuedrop.tables.parsing import gaps

_NO_AND_YES = (("no", "yes"), ("false", "true"), ("n", "y"), ("f", "t"), ("0", "1"))
_TRUTH_VALUES = {word: bool(truth) for pair in _NO_AND_YES for truth, word in enumerate(pair)}
_ANSWERS = frozenset(_TRUTH_VALUES) - {"0", "1"}
_NUMERAL = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def count_spellings(text: pl.Series) -> dict[str, int]:
    return dict(text.drop_nulls().alias("cell").value_counts().iter_rows())


def find_levels(spellings: dict[str, int]) -> tuple[str, ...]:
    """The levels in natural order, each in its commonest spelling."""
    variants: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for spelling, count in spellings.items():
        if spelling.strip() not in gaps.SURE_GAP_WORDS:
            variants[fold(spelling)][spelling.strip()] += count
    keys = sorted(_without_gap_words(variants), key=natural_order)
    return tuple(max(sorted(variants[key]), key=variants[key].__getitem__) for key in keys)


def _without_gap_words(keys: Iterable[str]) -> set[str]:
    """Beside nothing but numerals, or yes and no, even `NA` and `-` can only be gaps."""
    every = set(keys)
    words = every - gaps.GAP_WORDS
    is_closed = words <= _ANSWERS or all(_NUMERAL.fullmatch(word) for word in words)
    return words if len(words) > 1 and is_closed else every


def natural_order(key: str) -> tuple[float, list[str | int], str]:
    """A sort key that puts numbers first, by size, and `a2` before `a10`."""
    size = float(key) if _NUMERAL.fullmatch(key) else np.inf
    parts = re.split("([0-9]{1,18})", key)
    return size, [int(part) if index % 2 else part for index, part in enumerate(parts)], key


def level_positions(text: pl.Series, spellings: Iterable[str], levels: Sequence[str]) -> Numbers:
    """Each cell's position in `levels`: NaN for a gap, and -1 for any other word."""
    positions = {fold(level): float(position) for position, level in enumerate(levels)}
    known = list(spellings)
    positions = _other_truth_words(positions, set(map(fold, known))) | positions
    # Another program may since have read the postcode 01234 as the number 1234.
    by_size = {float(key): at for key, at in positions.items() if _NUMERAL.fullmatch(key)}
    is_closed = "na" not in _without_gap_words([*map(fold, levels), "na"])

    def position_of(spelling: str) -> float:
        key = fold(spelling)
        if key in positions:
            return positions[key]
        if spelling.strip() in gaps.SURE_GAP_WORDS or (is_closed and key in gaps.GAP_WORDS):
            return np.nan
        return by_size.get(float(key), UNSEEN) if _NUMERAL.fullmatch(key) else UNSEEN

    lookup = np.array([*map(position_of, known), np.nan], dtype=np.float32)
    return lookup[text.cast(pl.Enum(known)).to_physical().cast(pl.UInt32).fill_null(len(known))]


def _other_truth_words(positions: dict[str, float], keys: set[str]) -> dict[str, float]:
    """Where the levels are no and yes, False and True or 0 and 1 stand for them, and so on."""
    for pair in _NO_AND_YES:
        # Beside other levels, n may be north and 1 a grade. Beside a 2, 1 may as well mean no.
        is_clear = len(positions) == 2 or len(pair[0]) > 1
        if is_clear and set(pair) <= set(positions):
            others = keys - set(positions) - gaps.GAP_WORDS
            if others <= set(_TRUTH_VALUES) or all(len(key) > 1 for key in others):
                return {
                    key: positions[pair[_TRUTH_VALUES[key]]] for key in others & set(_TRUTH_VALUES)
                }
    return {}
