"""Rows with their predictions beside them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from cuedrop.tables import Table


def predictions_frame(rows: pl.DataFrame, features: Any, model: Any) -> pl.DataFrame:
    """The rows as they came, then each one's prediction and its probabilities."""
    classes = model.classes_.tolist()
    chances = model.predict_proba(features) if len(rows) else np.empty((0, len(classes)))
    scores = {f"probability_{name}": chances[:, code] for code, name in enumerate(classes)}
    predicted = pl.Series(classes).gather(chances.argmax(axis=1))
    return beside(rows, pl.DataFrame({"prediction": predicted, **scores}))


def cells_frame(table: Table) -> pl.DataFrame:
    """The values as they came: text as written, and a typed source's own types."""
    return pl.DataFrame({column.name: column.cells for column in table.columns}, nan_to_null=True)


def beside(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """Join side by side. A name on the right that is taken gets a number."""
    taken = {name.casefold() for name in left.columns}
    renamed = []
    for column in right:
        name = _free_name(column.name, taken)
        taken.add(name.casefold())
        renamed.append(column.alias(name))
    return left.hstack(renamed)


def _free_name(name: str, taken: Collection[str]) -> str:
    candidates = (name if n == 1 else f"{name}_{n}" for n in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)
