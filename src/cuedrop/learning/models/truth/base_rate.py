"""How common each class is, as far as the user knows: a rough figure, or a range."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.classes import Classes

Rates: TypeAlias = Mapping[Any, float | Sequence[float]]

_ROUNDING = 0.011
_RAREST = 1e-6


@dataclass(frozen=True)
class BaseRate:
    """The least and the most that each class's share may be. For a figure they are equal."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, rates: Rates, classes: Classes) -> Self:
        """One class may be left out: it gets the rest."""
        if not isinstance(rates, Mapping):
            example = {classes.labels[-1]: 0.3}
            raise CuedropError(
                f"base_rate must map classes to shares, such as {example}; got {rates!r}."
            )
        mend = "Give shares that add up to 100%, or leave out one class, which gets the rest."
        ends = np.full((len(classes), 2), np.nan)
        for label, rate in rates.items():
            ends[classes.code(label)] = _ends(label, rate)
        missing = np.isnan(ends[:, 0])
        if missing.sum() > 1:
            raise CuedropError(f"The base rate leaves out {missing.sum()} classes. {mend}")
        least, most = np.nansum(ends, axis=0)
        if least >= 1 if missing.any() else not least - _ROUNDING <= 1 <= most + _ROUNDING:
            total, rest = least if least >= 1 else most, " and leave no rest" * bool(missing.any())
            raise CuedropError(f"The base rates add up to {100 * total:g}%{rest}. {mend}")
        ends[missing] = max(1 - most, _RAREST), 1 - least
        return cls(ends[:, 0], ends[:, 1])

    @property
    def middle(self) -> Floats:
        """The best guess of each share. They sum to 1."""
        shares = self.low + self.high
        return np.asarray(shares / shares.sum())


def _ends(label: object, rate: Any) -> tuple[float, float]:
    ends = list(rate) if isinstance(rate, tuple | list) else [rate, rate]
    are_numbers = len(ends) == 2 and all(isinstance(end, Real) for end in ends)
    if not are_numbers or not 0 < ends[0] <= ends[1] < 1:
        raise CuedropError(
            f"The base rate of {label!r} is {rate!r}, not in (0, 1). Give a share such as 0.1, "
            "or a range from low to high such as (0.05, 0.15)."
        )
    return ends[0], ends[1]
