"""How new rows differ from earlier ones: a table's, or those that a model was trained on.

Numbers are judged by the earlier mean and deviation, which is all that a model's file keeps. A
share, of gaps or of a level, has shifted if it moved far enough to matter, and Fisher's exact test
finds that more than chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtrc

from cuedrop.tables.column import Column, Numbers, moment_of
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.table import Table, continuations

_FALSE_ALARMS = 0.001  # For each column of a table, at most.
_LEAST_CHANGE = 0.05
_LEAST_DEVIATIONS, _LEAST_ERRORS = 0.2, 3.5  # By which a mean must move.
_LISTED_LEVELS = 5
_GLANCE_ROWS = 10_000
# Whatever their distribution, at most 1 / k² of the earlier values lie k deviations out.
_DEVIATIONS = np.array([3.0, 10.0, 40.0])
_FAR_SHARES = np.array([0.5, 0.05, 0.05])


@dataclass(frozen=True)
class Sums:
    """Of one column's new numbers, against an earlier mean and deviation. Batches add up."""

    count: int
    nonzero: int
    total: float
    squares: float
    far: NDArray[np.intp]
    """How many lie beyond each of `_DEVIATIONS`."""

    @classmethod
    def of(cls, numbers: Numbers, mean: float, scale: float) -> Self:
        glance = numbers[:: max(1, len(numbers) // _GLANCE_ROWS)].astype(np.float64)
        known = glance[~np.isnan(glance)]
        far = (np.abs(known - mean) > scale * _DEVIATIONS[:, None]).sum(axis=1)
        with np.errstate(over="ignore"):
            total, squares = float(known.sum()), float(known @ known)
        return cls(len(known), int(np.count_nonzero(known)), total, squares, far)

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.add, vars(self).values(), vars(other).values()))

    def are_on_another_scale(self, mean: float, scale: float) -> bool:
        return self._lie_far_out() or self._have_shrunk(mean, scale)

    def _lie_far_out(self) -> bool:
        """As 35 does after 0.35."""
        chances = bdtrc(self.far - 1, self.count, _DEVIATIONS**-2)
        return bool(((self.far > _FAR_SHARES * self.count) & (chances < _FALSE_ALARMS)).any())

    def _have_shrunk(self, mean: float, scale: float) -> bool:
        """As 0.35 has after 35, though it is just two deviations out."""
        if not self.nonzero:
            return False
        size = np.sqrt(self.squares / self.nonzero) / np.hypot(mean, scale)
        errors = abs(self.total / self.count - mean) / scale * np.sqrt(self.count)
        return bool((size < 1 / 5 and errors > 3) or (size < 1 / 20 and self.nonzero >= 20))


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
        if after.levels:
            yield from _level_changes(before, after, old, new)
        else:
            yield from _number_changes(after, old, new)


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


def _number_changes(after: Column, old: Numbers, new: Numbers) -> Iterator[str]:
    was, now = (float(one.mean(dtype=np.float64)) for one in (old, new))
    # The floor is above the rounding error of numbers that are all the same.
    scale = max(float(old.std(dtype=np.float64)), 1e-9 * abs(was)) or 1.0
    # Taken about the earlier mean, so that one stray number widens the error as it moves the mean.
    spread = max(scale, np.hypot(new.std(dtype=np.float64), now - was))
    error = spread * np.sqrt(1 / len(old) + 1 / len(new))
    has_moved = abs(now - was) > max(_LEAST_DEVIATIONS * scale, _LEAST_ERRORS * error)
    if has_moved or Sums.of(new, was, scale).are_on_another_scale(was, scale):
        means = [moment_of(m).date() if after.kind == "date" else f"{m:.6g}" for m in (now, was)]
        yield f"averages {means[0]} in the new rows, against {means[1]} before"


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
