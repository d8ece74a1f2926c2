"""Finding the rows nearest a linear boundary, exactly, without scoring the pool in float64."""

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.pool import Pool
from cuedrop.learning.samplers.protocol import TIE


class BoundarySearch:
    def __init__(self, pool: Pool) -> None:
        self._block = pool.features.T
        longest = float(np.sqrt(1 + np.einsum("ij,ij->j", self._block, self._block).max()))
        self._rounding = (len(self._block) + 2) * 2.0**-23 * longest

    def contenders(self, theta: Floats, is_open: Flags, count: int) -> Indices:
        margins = theta[:-1].astype(np.float32).dot(self._block)
        margins += np.float32(theta[-1])
        np.abs(margins, out=margins)
        margins[~is_open] = np.inf
        worst = margins.min() if count == 1 else np.partition(margins, count - 1)[count - 1]
        return np.flatnonzero(margins <= worst + TIE + self._rounding * theta.dot(theta) ** 0.5)
