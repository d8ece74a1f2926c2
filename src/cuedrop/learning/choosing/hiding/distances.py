"""How far each of a row's attributes lies from its median."""

import numpy as np
from scipy.special import ndtri

from cuedrop.learning.arrays import Floats
from cuedrop.learning.pool import Pool


class NormalScores:
    """The normal score of a value's mid-rank in the pool.

    With (x − median) / sd, a 0/1 attribute would sit on its median and nearly always be hidden.
    """

    def __init__(self, pool: Pool) -> None:
        self._width = len(pool.visibility.visible)
        self._ranked: list[tuple[int, Floats, Floats]] = []
        for place, column in enumerate(pool.visibility.visible):
            ordered = np.sort(column.numbers[pool.reference_rows])
            ordered = ordered[~np.isnan(ordered)]
            if (
                column.kind in ("number", "date", "ordered")
                and len(ordered)
                and ordered[0] < ordered[-1]
            ):
                self._ranked.append((place, column.numbers, ordered))

    def of(self, row: int) -> Floats:
        """Signed; NaN for a gap, a constant or an unordered category."""
        ranks = np.full(self._width, np.nan)
        for place, numbers, ordered in self._ranked:
            value = numbers[row]
            if value == value:
                twice = ordered.searchsorted(value) + ordered.searchsorted(value, "right")
                # A value beyond a large pool's reference sample ranks with its extremes.
                ranks[place] = min(max(twice, 1), 2 * len(ordered) - 1) / (2 * len(ordered))
        return np.asarray(ndtri(ranks))
