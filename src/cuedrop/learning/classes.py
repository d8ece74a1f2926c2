"""The user's own classes, and their positions."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats


class Classes:
    def __init__(self, labels: Iterable[Hashable]) -> None:
        if isinstance(labels, str) or not isinstance(labels, Iterable):
            raise CuedropError(f"classes must be a list, such as ['no', 'yes']; got {labels!r}.")
        self.labels = tuple(
            label.item() if isinstance(label, np.generic) else label for label in labels
        )
        self._codes = {label: code for code, label in enumerate(self.labels)}
        if len(self._codes) < max(2, len(self.labels)):
            raise CuedropError(
                f"classes must name two or more classes, each once; got {list(self.labels)}."
            )
        if any(label is None or label != label for label in self.labels):
            raise CuedropError(f"A gap cannot be a class. Remove it from {list(self.labels)}.")

    def __len__(self) -> int:
        return len(self.labels)

    def code(self, label: Hashable) -> int:
        try:
            return self._codes[label]
        except (KeyError, TypeError):
            raise CuedropError(
                f"{label!r} is not one of the classes. Use one of {list(self.labels)}."
            ) from None

    def shares(self, base_rate: Mapping[Any, float]) -> Floats:
        """A share for each class. One class may be left out: it gets the rest."""
        mend = f"Give shares that sum to 1, such as {{{self.labels[-1]!r}: 0.3, ...}}."
        if not isinstance(base_rate, Mapping):
            raise CuedropError(f"base_rate must map classes to shares; got {base_rate!r}. {mend}")
        shares = np.full(len(self), np.nan)
        for label, share in base_rate.items():
            if not isinstance(share, Real) or not 0 < float(share) < 1:
                raise CuedropError(
                    f"The base rate of {label!r} is {share!r}, not in (0, 1). {mend}"
                )
            shares[self.code(label)] = share
        missing = np.isnan(shares)
        if missing.sum() > 1:
            raise CuedropError(f"The base rate leaves out {missing.sum()} classes. {mend}")
        total = np.nansum(shares)
        shares[missing] = 1 - total
        if shares.min() <= 0 or abs(shares.sum() - 1) > 0.011:
            raise CuedropError(f"The base rates sum to {total:g}. {mend}")
        return np.asarray(shares / shares.sum())

    def as_array(self) -> NDArray[Any]:
        """The labels, in an array that gives each back with its own type."""
        kinds = {type(label) for label in self.labels}
        if kinds in ({int}, {float}, {bool}):
            return np.array(self.labels)
        return np.fromiter(self.labels, dtype=object)
