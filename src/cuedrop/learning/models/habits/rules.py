"""The rules by which a cue could map its bins to classes, and what evidence makes of them."""

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.bins import RANGES, Bins

_TINY = 1e-30
_MOST_EXPONENT = 300
# (bins, borders): 1 where a bin lies below a border.
_BELOW = (np.arange(RANGES)[:, None] < np.arange(RANGES + 1)).astype(float)
_UP_TO, _ONES = 1 - _BELOW.T, np.ones((RANGES + 1, 1))
_RISING = np.triu(np.ones((RANGES + 1, RANGES + 1)))


class Rules:
    """A level, a word or a gap may say any class. A number says one class in a whole range.

    With two classes, the second gets the values between two borders, or those outside them. A
    border at an end makes that one cut, and otherwise it is a band.
    """

    def __init__(self, bins: Bins) -> None:
        self._ranges, self._ranged, shares = bins.ranges, bins.ranged, bins.shares[bins.ranges]
        self._free = np.delete(np.arange(len(bins.owners)), bins.ranges.ravel())
        self._free_starts = self._free.searchsorted(bins.starts)
        gaps = 1 - shares.sum(axis=1)
        shares = shares / (1 - gaps[:, None] + _TINY)
        # (numbers, bins - 1): the share of the rows about each border between two bins.
        self._between = (shares[:, :-1] + shares[:, 1:]) / 2 * (shares[:, 1:] > 0)
        self._inside = _prior_of_borders(shares @ _BELOW, self._between, gaps.clip(0))
        self._inside_back = self._inside.swapaxes(1, 2).copy()

    def votes(self, evidence: Floats) -> tuple[Floats, Floats]:
        """Average over the rules, where `evidence[class, tier, bin]` is the log likelihood if that
        bin says that class. Gives the chance that it does, and (tiers, attributes) the log of the
        average likelihood.
        """
        ranges, free, classes = self._ranges, self._free, len(evidence)
        votes, levels = np.empty(evidence.shape), evidence.take(free, axis=2)
        peak = levels.max(axis=0)
        likelihood = np.exp(levels - peak)
        total = likelihood.sum(axis=0)
        votes[..., free] = likelihood / total
        average = np.add.reduceat(np.log(total / classes) + peak, self._free_starts, axis=1)
        if len(ranges):
            by_ranges = self._two_borders if classes == 2 else self._chain
            votes[..., ranges], of_ranges = by_ranges(evidence.take(ranges, axis=2))
            average[:, self._ranged] += of_ranges
        return votes, average

    def _two_borders(self, evidence: Floats) -> tuple[Floats, Floats]:
        """The likelihood of a pair of borders is a factor for each, so the sums are products."""
        lead = evidence[1] - evidence[0]
        # Evidence so strong that it would overflow has settled the rule anyway.
        temper = _MOST_EXPONENT / np.maximum(abs(lead) @ _ONES[1:], _MOST_EXPONENT)
        off = np.exp((lead * temper).swapaxes(0, 1) @ _BELOW)
        on = 1 / off
        # Where the second class turns on and off. Rules that go `around` are on at both ends.
        ahead, behind = off @ self._inside_back, on @ self._inside
        ons, ons_around = on * ahead, on * (off @ self._inside) * off[..., -1:]
        offs = off * (behind + (on @ self._inside_back) * off[..., -1:])
        around = ons_around @ _ONES
        mass = ons @ _ONES + around
        second = (((ons + ons_around - offs) @ _UP_TO + around) / mass).swapaxes(0, 1).clip(0, 1)
        average = np.log(mass).swapaxes(0, 1) / temper + evidence[0] @ _ONES[1:]
        return np.array([1 - second, second]), average[..., 0]

    def _chain(self, evidence: Floats) -> tuple[Floats, Floats]:
        """With more classes the bins are a Markov chain, solved forward and backward. Along a
        number, the class is drawn anew about once for each class.
        """
        classes = len(evidence)
        anew = np.maximum(-np.expm1(-classes * self._between), _TINY).T
        peak = evidence.max(axis=0)
        likelihood = np.ascontiguousarray(np.moveaxis(np.exp(evidence - peak), -1, 0))
        average = peak.sum(axis=-1)
        before, after = np.full_like(likelihood, 1 / classes), np.ones_like(likelihood)
        for low, high in zip(range(RANGES), reversed(range(RANGES)), strict=True):
            before[low] *= likelihood[low]
            total = before[low].sum(axis=0)
            average += np.log(total)
            if high:
                before[low + 1] = before[low] * ((1 - anew[low]) / total) + anew[low] / classes
                ahead, fresh = after[high] * likelihood[high], anew[high - 1]
                after[high - 1] = ahead * ((1 - fresh) / ahead.sum(axis=0)) + fresh / classes
        chances = before * after
        return np.moveaxis(chances / chances.sum(axis=1, keepdims=True), 0, -1), average


def _prior_of_borders(below: Floats, between: Floats, gaps: Floats) -> Floats:
    """(numbers, borders, borders): the chance that the second class lies from one to the other.

    Rules that part the rows evenly are the likeliest, as are bands about the median. Where there
    are gaps, all the values may say the same. The other half of the prior is the opposite rules'.
    """
    inside = (below[:, None, :] - below[:, :, None]).clip(0, 1)
    even = inside * (1 - inside)
    cuts = between * even[:, 1:-1, -1] + _TINY
    off_centre = (below[:, None, 1:-1] + below[:, 1:-1, None] - 1) / (2 * prior.BAND_OFF_CENTRE)
    bands = between[:, None, :] * between[:, :, None] * even[:, 1:-1, 1:-1] / (1 + off_centre**2)
    chances = np.zeros(inside.shape)
    chances[:, 1:-1, -1] = (1 - prior.BANDS) * cuts / cuts.sum(axis=1, keepdims=True)
    chances[:, 1:-1, 1:-1] = prior.BANDS * bands / (bands.sum(axis=(1, 2), keepdims=True) + _TINY)
    chances[:, 0, -1] = 4 * gaps * (1 - gaps)
    return np.asarray(chances / chances.sum(axis=(1, 2), keepdims=True) / 2 + _TINY * _RISING)
