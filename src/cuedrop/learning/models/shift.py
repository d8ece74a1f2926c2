"""Encoding new rows, with a warning of numbers on another scale than in training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Matrix
from cuedrop.learning.encoding import Scaled
from cuedrop.learning.models.basis import Term
from cuedrop.learning.models.scorer import Reader
from cuedrop.tables import Column, Table, as_table, warn
from cuedrop.tables.shift import Sums


def read_new_rows(reader: Reader, data: Any) -> Table:
    """Read a frame, array or Table, and warn of each column that has shifted."""
    table = as_table(data, like=reader.specs)
    for message in describe_shifts(reader, sum_up(reader, table.columns)).values():
        warn(message)
    return table


def encode_finite(reader: Reader, table: Table) -> Matrix:
    with np.errstate(over="ignore"):
        features = reader.encode([table[spec.name] for spec in reader.specs])
    if isinstance(features, np.ndarray) and (overflowed := np.isinf(features).any(axis=0)).any():
        raise CuedropError(
            f"Column {reader.feature_names[overflowed.argmax()]!r} has a number too large for the "
            "model. If it is a code for a missing value, leave the cell empty."
        )
    return features


def sum_up(reader: Reader, columns: Sequence[Column]) -> dict[str, Sums]:
    """Dates are left out, since new rows are expected to have later ones."""
    return {
        part.spec.name: Sums.of(column.numbers, part.mean, part.scale)
        for part, column in zip(reader.parts, columns, strict=True)
        if isinstance(part, Scaled | Term) and part.spec.kind == "number"
    }


def describe_shifts(reader: Reader, sums: dict[str, Sums]) -> dict[str, str]:
    """A warning for each column that needs one, by its name."""
    shifts = {}
    for part in reader.parts:
        name = part.spec.name
        new = sums.get(name)
        if (
            new
            and isinstance(part, Scaled | Term)
            and new.are_on_another_scale(part.mean, part.scale)
        ):
            shifts[name] = (
                f"The numbers in column {name!r} average {new.total / new.count:.4g}, far from "
                f"those that the model was trained on (mean {part.mean:.4g}, standard deviation "
                f"{part.scale:.4g}), so the predictions may be wrong. Check their unit and scale."
            )
    return shifts
