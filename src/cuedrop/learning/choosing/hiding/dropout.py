"""The paper's drop-out rule, in its two readings. Both train on the full row, as the paper does."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Flags, Floats
from cuedrop.learning.choosing.hiding.protocol import Case, Mask
from cuedrop.learning.choosing.hiding.risk import error_probability
from cuedrop.learning.record.question import Reason

_NO_PAIR = Mask(reason=Reason("Nothing is hidden: no pair of attributes can be compared."))


def extreme_pair(values: Floats, hideable: Flags) -> tuple[int, int] | None:
    """The lowest hideable value and the highest other one, ignoring NaN, in O(d).

    On absolute distances this is the pair with the highest risk.
    """
    known = ~np.isnan(values)
    low = int(np.where(known & hideable, values, np.inf).argmin())
    if not (known[low] and hideable[low]):
        return None
    known[low] = False
    high = int(np.where(known, values, -np.inf).argmax())
    return (low, high) if known[high] and values[high] >= values[low] else None


@dataclass(frozen=True)
class Dropout:
    """Hide the attribute nearest its median, if the riskiest pair is within `angle` of an axis."""

    angle: float = 27.0
    trains_on_shown = False

    def __post_init__(self) -> None:
        if not isinstance(self.angle, Real) or not 0 <= self.angle <= 45:
            raise CuedropError(f"angle must be from 0 to 45 degrees; got {self.angle!r}.")

    def hide(self, case: Case) -> Mask:
        distances = np.abs(case.distances)
        pair = extreme_pair(distances, case.hideable)
        if pair is None:
            return _NO_PAIR
        risk = error_probability(float(distances[pair[0]]), float(distances[pair[1]]))
        return _decide(case, pair, risk, 0.5 - self.angle / 90)


@dataclass(frozen=True)
class SignedDropout:
    """The letter of the paper's algorithm: signed values, clipped to [0, 1], firing at 0.8."""

    trains_on_shown = False

    def hide(self, case: Case) -> Mask:
        values = case.distances
        pair = extreme_pair(values, case.hideable)
        if pair is None:
            return _NO_PAIR
        low, high = pair
        # Against a negative value, the smallest positive one gives the highest risk.
        positive = np.where(values > 0, values, np.inf)
        if values[low] < 0 < values[high]:
            high = int(positive.argmin())
        if values[high] == 0:
            return _NO_PAIR
        risk = 0.5 - math.degrees(math.atan(values[low] / values[high])) / 90
        return _decide(case, (low, high), min(max(risk, 0.0), 1.0), 0.8)


def _decide(case: Case, pair: tuple[int, int], risk: float, threshold: float) -> Mask:
    first, second = case.names[pair[0]], case.names[pair[1]]
    fires = risk >= threshold
    text = (
        f"{f'{first} is' if fires else 'Nothing is'} hidden: the riskiest pair, {first} and "
        f"{second}, has a risk of {risk:.2f}, and the threshold is {threshold:.2f}."
    )
    return Mask((first,) if fires else (), Reason(text, (first, second), risk))
