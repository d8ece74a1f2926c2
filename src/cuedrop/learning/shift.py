"""Encoding new rows, with a warning of numbers on another scale than in training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.encoding import Encoder, Scaled
from cuedrop.tables import Column, as_table, warn
from cuedrop.tables.shift import Sums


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
        part.spec.name: Sums.of(column.numbers, part.mean, part.scale)
        for part, column in zip(encoder.parts, columns, strict=True)
        if isinstance(part, Scaled) and part.spec.kind == "number"
    }


def describe_shifts(encoder: Encoder, sums: dict[str, Sums]) -> dict[str, str]:
    """A warning for each column that needs one, by its name."""
    shifts = {}
    for part in encoder.parts:
        name = part.spec.name
        new = sums.get(name)
        if new and isinstance(part, Scaled) and new.are_on_another_scale(part.mean, part.scale):
            shifts[name] = (
                f"The numbers in column {name!r} average {new.total / new.count:.4g}, far from "
                f"those that the model was trained on (mean {part.mean:.4g}, standard deviation "
                f"{part.scale:.4g}), so the predictions may be wrong. Check their unit and scale."
            )
    return shifts
