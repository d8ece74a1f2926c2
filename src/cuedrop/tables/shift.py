"""How new rows differ from a table's earlier ones, in plain sentences.

Every comparison is of a share: of gaps, of a level, or of the numbers beyond a quantile. A share
has shifted if it moved far enough to matter, and Fisher's exact test finds that more than chance.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cuedrop.tables.column import Column, Numbers, moment_of
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.table import Table, continuations

_FALSE_ALARMS = 0.001  # For each column of a table, at most.
_LEAST_CHANGE = 0.05
_LISTED_LEVELS = 5
_QUANTILES = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)


def describe_shift(earlier: Table, new: Any) -> list[str]:
    """Sentences on how `new`, a table or frame, differs from `earlier`. Empty if it is alike.

    >>> earlier = Table({"town": ["Leeds", "York"] * 50})
    >>> describe_shift(earlier, {"town": ["Leeds", "York", "Hull"]})
    ["Column 'town' has values that no earlier row has: 'Hull'."]
    """
    later = continuations(earlier, new, Context())
    return [
        f"Column {before.name!r} {change}."
        for before, after in zip(earlier.columns, later, strict=True)
        for change in _changes(before, after)
    ]


def _changes(before: Column, after: Column) -> Iterator[str]:
    if before.kind != after.kind:
        yield "had one value and now has others. It stays out of the model"
    if not before.is_attribute or not len(after):
        return
    old, new = (column.numbers[~np.isnan(column.numbers)] for column in (before, after))
    gaps = len(before) - len(old), len(after) - len(new)
    if shift := _largest_shift([gaps[0]], len(before), [gaps[1]], len(after)):
        yield f"is empty in {shift[1]}"
    if len(old) and len(new):
        yield from (_level_changes if after.levels else _number_changes)(before, after, old, new)


def _level_changes(before: Column, after: Column, old: Numbers, new: Numbers) -> Iterator[str]:
    known, size = len(before.levels), len(after.levels)
    was, now = (np.bincount(c[c >= 0].astype(np.intp), minlength=size) for c in (old, new))
    # Where some levels were seen only once, a few more rare ones are to be expected.
    is_expected = (was == 1).sum() > 1 and now[known:].sum() <= 3 * _expected_novelty(was, len(new))
    if size > known and not is_expected:
        added = [repr(after.levels[known + at]) for at in np.argsort(-now[known:], stable=True)]
        more = f" and {len(added) - _LISTED_LEVELS:,} more" * (len(added) > _LISTED_LEVELS)
        yield f"has values that no earlier row has: {', '.join(added[:_LISTED_LEVELS])}{more}"
    if shift := _largest_shift(was, len(old), now, len(new)):
        yield f"is {after.levels[shift[0]]!r} in {shift[1]}"


def _expected_novelty(counts: NDArray[np.intp], rows: int) -> float:
    """Good and Turing's estimate of the rows with an unseen level, and one for luck."""
    return float(1 + rows * (counts == 1).sum() / counts.sum())


def _number_changes(before: Column, after: Column, old: Numbers, new: Numbers) -> Iterator[str]:
    cuts = np.quantile(old[:: max(1, len(old) // 50_000)], _QUANTILES, method="nearest")
    was, now = (
        [
            np.count_nonzero(compare(values, cut))
            for compare in (np.less, np.greater)
            for cut in cuts
        ]
        for values in (old, new)
    )
    if shift := _largest_shift(was, len(old), now, len(new)):
        is_above, at = divmod(shift[0], len(cuts))
        if after.kind == "date":
            yield f"is {('before', 'after')[is_above]} {moment_of(cuts[at]).date()} in {shift[1]}"
        else:
            yield (
                f"is {('below', 'above')[is_above]} {cuts[at]:.6g} in {shift[1]}. "
                f"Its median is {np.median(new):.6g}, against {np.median(old):.6g}"
            )


def _largest_shift(was: ArrayLike, old: int, now: ArrayLike, new: int) -> tuple[int, str] | None:
    """Of several counts among `old` and `new` rows: which one's share moved most, and how."""
    from scipy.stats import hypergeom

    was, now = np.asarray(was), np.asarray(now)
    change = now / new - was / old
    moved = np.flatnonzero(np.abs(change) >= _LEAST_CHANGE)
    # Of two that moved alike, the share that rose makes the plainer sentence.
    for at in sorted(moved, key=lambda at: (-round(abs(change[at]), 9), -change[at])):
        tail, count = (hypergeom.sf, now[at] - 1) if change[at] > 0 else (hypergeom.cdf, now[at])
        if 2 * tail(count, old + new, was[at] + now[at], new) < _FALSE_ALARMS / (2 * len(was)):
            shares = f"{now[at] / new:.0%} of the new rows, against {was[at] / old:.0%} before"
            return int(at), shares
    return None
