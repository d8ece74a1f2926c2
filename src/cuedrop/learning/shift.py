"""Noticing a column whose numbers are on another scale than those that a model was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import bdtrc

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.encoding import Encoder, Scaled
from cuedrop.tables import Column, as_table, warn

_GLANCE_ROWS = 10_000
# Whatever their distribution, at most 1 / k² of the training values lie k deviations out.
_DEVIATIONS = np.array([3.0, 10.0, 40.0])
_FAR_SHARES = np.array([0.5, 0.05, 0.05])
_CHANCE = 1e-3


@dataclass(frozen=True)
class Sums:
    """Of one column's new numbers. They add up over batches."""

    count: int
    nonzero: int
    total: float
    squares: float
    far: Floats
    """How many lie beyond each of `_DEVIATIONS`."""

    @classmethod
    def of(cls, part: Scaled, numbers: Floats) -> Self:
        numbers = numbers[:: max(1, len(numbers) // _GLANCE_ROWS)].astype(np.float64)
        known = numbers[~np.isnan(numbers)]
        far = (np.abs(known - part.mean) > part.scale * _DEVIATIONS[:, None]).sum(axis=1)
        with np.errstate(over="ignore"):
            total, squares = float(known.sum()), float(known @ known)
        return cls(len(known), int(np.count_nonzero(known)), total, squares, far)

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.add, vars(self).values(), vars(other).values()))

    def lie_far_out(self) -> bool:
        """As 35 does for a model that learned from 0.35."""
        chances = bdtrc(self.far - 1, self.count, _DEVIATIONS**-2)
        return bool(((self.far > _FAR_SHARES * self.count) & (chances < _CHANCE)).any())

    def have_shrunk(self, part: Scaled) -> bool:
        """As 0.35 has for a model that learned from 35, though it is just two deviations out."""
        if not self.nonzero:
            return False
        size = np.sqrt(self.squares / self.nonzero) / np.hypot(part.mean, part.scale)
        errors = abs(self.total / self.count - part.mean) / part.scale * np.sqrt(self.count)
        return bool((size < 1 / 5 and errors > 3) or (size < 1 / 20 and self.nonzero >= 20))


def encode_new_rows(encoder: Encoder, data: Any) -> Floats:
    """Encode a frame, array or Table, and warn of each column that has shifted."""
    columns = as_table(data, like=encoder.specs).columns
    for message in describe_shifts(encoder, sum_up(encoder, columns)).values():
        warn(message)
    return encode_finite(encoder, columns)


def encode_finite(encoder: Encoder, columns: Sequence[Column]) -> Floats:
    with np.errstate(over="ignore"):
        features = encoder.encode(columns)
    if (overflowed := np.isinf(features).any(axis=0)).any():
        raise CuedropError(
            f"Column {encoder.feature_names[overflowed.argmax()]!r} has a number too large for the "
            "model. If it is a code for a missing value, leave the cell empty."
        )
    return features


def sum_up(encoder: Encoder, columns: Sequence[Column]) -> dict[str, Sums]:
    """Dates are left out, since new rows are expected to have later ones."""
    return {
        part.spec.name: Sums.of(part, column.numbers)
        for part, column in zip(encoder.parts, columns, strict=True)
        if isinstance(part, Scaled) and part.spec.kind == "number"
    }


def describe_shifts(encoder: Encoder, sums: dict[str, Sums]) -> dict[str, str]:
    """A warning for each column that needs one, by its name."""
    shifts = {}
    for part in encoder.parts:
        name = part.spec.name
        new = sums.get(name)
        if new and isinstance(part, Scaled) and (new.lie_far_out() or new.have_shrunk(part)):
            shifts[name] = (
                f"The numbers in column {name!r} average {new.total / new.count:.4g}, far from "
                f"those that the model was trained on (mean {part.mean:.4g}, standard deviation "
                f"{part.scale:.4g}), so the predictions may be wrong. Check their unit and scale."
            )
    return shifts
