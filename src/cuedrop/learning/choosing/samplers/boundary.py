"""Finding the rows nearest a linear boundary, exactly, without scoring the pool in float64.

A float32 pass leaves the few rows that rounding could make the nearest. And once the boundary
turns only a little with each answer, that pass covers only a shortlist. Write the weights as
c·u + δ, where u is their direction when the shortlist was made. A row x, with the intercept's 1,
was left out because |u·x| > r|x|, so now its margin is above (c·r − |δ|)|x|, and |x| ≥ 1.
"""

import math
from dataclasses import dataclass

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.choosing.samplers.protocol import TIE
from cuedrop.learning.pool import Pool

_FEWEST_CELLS_TO_SHORTLIST = 400_000
_SHORTLIST_SHARE = 0.2
# Turns add up like a random walk, so a reach of this many lasts about its square in answers.
_FEWEST_TURNS = 3.0
_SAMPLE, _GLANCE = 200, 61


@dataclass(frozen=True)
class _Shortlist:
    direction: Floats
    reach: float
    rows: Indices
    block: Floats

    def least_margin_outside(self, theta: Floats) -> float:
        along = float(theta.dot(self.direction))
        return abs(along) * self.reach - _length(theta - along * self.direction)


class BoundarySearch:
    def __init__(self, pool: Pool) -> None:
        self._block = pool.features.T
        self._lengths = np.sqrt(1 + np.einsum("ij,ij->j", self._block, self._block))
        self._precision = (len(self._block) + 2) * 2.0**-23
        self._rounding = self._precision * float(self._lengths.max())
        self._shortlist: _Shortlist | None = None
        self._previous: Floats = np.zeros(len(self._block) + 1)
        self._scored: tuple[Floats | None, Floats] = None, np.empty(0)

    def contenders(self, theta: Floats, is_open: Flags, count: int) -> Indices:
        """Open rows, ascending, among which are the `count` nearest and all that tie with them."""
        slack = TIE + self._rounding * _length(theta)
        previous, self._previous = self._previous, theta
        if (short := self._shortlist) and count <= len(short.rows):
            least_outside = short.least_margin_outside(theta)
            if least_outside > 0:
                margins = _margins(short.block, theta)
                places, bound = _nearest(margins, is_open[short.rows], count, slack)
                if bound < least_outside:
                    return short.rows[places]
        if self._scored[0] is not theta:  # A model may serve for several turns.
            self._scored = theta, _margins(self._block, theta)
            if self._block.size >= _FEWEST_CELLS_TO_SHORTLIST:
                self._shortlist = self._shortlisted(self._scored[1], theta, previous)
        return _nearest(self._scored[1], is_open, count, slack)[0]

    def _shortlisted(self, margins: Floats, theta: Floats, previous: Floats) -> _Shortlist | None:
        """The rows at the smallest angle to the boundary, if it turns slowly enough for them."""
        length = _length(theta)
        if not length or not previous.any():
            return None
        direction = theta / length
        turn = _length(previous - previous.dot(direction) * direction) / _length(previous)
        sample = slice(None, None, max(1, len(margins) // _SAMPLE))
        sines = np.sort(margins[sample] / self._lengths[sample]) / length
        reach = float(sines[int(_SHORTLIST_SHARE * len(sines))])
        if reach <= _FEWEST_TURNS * turn:
            return None
        rows = np.flatnonzero(margins <= self._lengths * ((reach + self._precision) * length))
        if len(rows) > len(margins) / 2:  # many equal rows
            return None
        return _Shortlist(direction, reach, rows, self._block.take(rows, axis=1))


def _length(vector: Floats) -> float:
    return math.sqrt(vector.dot(vector))


def _margins(block: Floats, theta: Floats) -> Floats:
    rounded = theta.astype(np.float32)
    margins: Floats = rounded[:-1].dot(block)
    margins += rounded[-1]
    return np.abs(margins, out=margins)


def _nearest(margins: Floats, is_open: Flags, count: int, slack: float) -> tuple[Indices, float]:
    """The places within `slack` of the `count` smallest open margins, and that bound."""
    # Of the few places under a glance's bound, enough are open, so the rest need no second look.
    glance = margins[::_GLANCE][is_open[::_GLANCE]]
    if count > len(glance):
        places = is_open.nonzero()[0]
    else:
        places = (margins <= _smallest(glance, count) + slack).nonzero()[0]
        places = places[is_open[places]]
    if count > len(places):
        return places, math.inf
    bound = _smallest(near := margins[places], count) + slack
    return places[near <= bound], bound


def _smallest(margins: Floats, count: int) -> float:
    """The greatest of the `count` smallest."""
    return float(
        margins[margins.argmin()] if count == 1 else np.partition(margins, count - 1)[count - 1]
    )
