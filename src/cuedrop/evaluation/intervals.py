"""Shares, means and ratios, with 95% intervals."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

import numpy as np
from scipy.special import stdtrit

from cuedrop.cues import Codes, Flags, Floats


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. A single sample gives no interval."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def sign(self) -> int:
        """1 if the whole interval is above zero, -1 if it is below, else 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    def within(self, least: float, most: float) -> "Estimate":
        """With an interval that reaches no value that is impossible."""
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, max(self.low, least), min(self.high, most))

    def __format__(self, spec: str) -> str:
        """
        >>> f"{Estimate(0.62, -0.1, 1.34)}"
        '+0.6 (-0.1 to +1.3)'
        """
        spec = spec or "+.1f"
        if self.low is None or self.high is None:
            return f"{self.value:{spec}}"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


@lru_cache(4096)
def estimate_share(hits: int, count: int) -> Estimate:
    """The share of hits among one or more trials, with Wilson's interval.

    >>> f"{estimate_share(2, 2):.0%}"
    '100% (34% to 100%)'
    """
    from scipy.stats import binomtest

    low, high = binomtest(int(hits), int(count)).proportion_ci(method="wilson")
    return Estimate(int(hits) / int(count), float(low), float(high))


def estimate_share_by_case(
    hits: Flags, cases: Codes | None, weights: Floats | None = None
) -> Estimate | None:
    """The share of hits among rows. Those of one case count as fewer, as far as they agree.

    This is Korn and Graubard's effective size. Where all rows agree, a case counts once.
    A row with a weight below 1 counts as that part of a row.
    """
    if not len(hits):
        return None
    weights = np.ones(len(hits)) if weights is None else weights
    share, size = float(np.average(hits, weights=weights)), round(float(weights.sum()))
    if cases is not None and (count := len(np.unique(cases))) < len(hits):
        surplus = np.bincount(np.unique(cases, return_inverse=True)[1], weights * (hits - share))
        variance = float(surplus @ surplus) / size**2 * count / max(count - 1, 1)
        size = round(min(max(share * (1 - share) / variance, 1) if variance else count, size))
    wide = estimate_share(round(share * size), size)
    return Estimate(share, min(wide.low or 0, share), max(wide.high or 0, share))


def half_width(samples: Floats) -> Floats:
    """Half of Student's interval for the mean along the first axis, of two samples or more."""
    count = len(samples)
    return np.asarray(_critical(count) * samples.std(axis=0, ddof=1) / sqrt(count))


def estimate_mean(samples: Floats) -> Estimate:
    """The mean of independent samples, with Student's interval."""
    mean = float(samples.mean())
    if len(samples) < 2:
        return Estimate(mean)
    half = float(half_width(samples))
    return Estimate(mean, mean - half, mean + half)


def estimate_ratio(above: Floats, below: Floats) -> Estimate | None:
    """The ratio of two paired means with Fieller's interval; None unless `below` is clearly > 0.

    The interval holds every r for which `above - r * below` could have a mean of zero. It is
    bounded exactly when the interval of `below` leaves zero out.
    """
    if estimate_mean(below).sign <= 0:
        return None
    spread = np.cov(above, below) * _critical(len(above)) ** 2 / len(above)
    top, bottom = float(above.mean()), float(below.mean())
    a = float(bottom**2 - spread[1, 1])
    b = float(top * bottom - spread[0, 1])
    c = float(top**2 - spread[0, 0])
    root = sqrt(max(b**2 - a * c, 0))
    return Estimate(top / bottom, (b - root) / a, (b + root) / a)


def _critical(count: int) -> float:
    return float(stdtrit(count - 1, 0.975))
