"""Rows with their predictions beside them."""

from collections.abc import Mapping
from copy import copy
from itertools import chain, count
from typing import Any

import numpy as np
import polars as pl

from cuedrop.learning import model_specs
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.shift import encode_finite
from cuedrop.learning.models.storing.document import CALIBRATION
from cuedrop.tables import Table, conform, names


def predictions_frame(rows: pl.DataFrame, features: Any, model: Any) -> pl.DataFrame:
    """The rows as they came, then each one's prediction and its probabilities."""
    classifier, classes = model["classify"], model.classes_.tolist()
    chances = np.empty((0, len(classes)))
    if len(rows):
        # Not through the pipeline, which would give the same warnings for every batch.
        table = conform(features, model_specs(model))[0]
        encoded = encode_finite(model["encode"].encoder, table)
        chances = classifier.predict_proba(encoded.astype(np.float64))
    scores = pl.DataFrame(
        {"prediction": pl.Series(classes).gather(classifier.decide(chances))}
        | {f"probability_{name}": chances[:, classes.index(name)] for name in classifier.order_}
    )
    if calibration := CALIBRATION[classifier.calibrated_]:
        scores = scores.with_columns(calibration=pl.lit(calibration))
    return beside(rows, scores)


def with_costs(model: Any, costs: Mapping[str, float]) -> Any:
    """A copy of the model with other costs for the classes named, as a user types them."""
    classifier = copy(model["classify"])
    classes = Classes(map(str, classifier.classes_.tolist()))
    own = np.broadcast_to(classifier.costs_, len(classes)).tolist()
    by_class = dict(zip(classes.labels, own, strict=True))
    for name, cost in costs.items():
        by_class[names.find(name, list(map(str, by_class))) or name] = cost
    classifier.costs_ = classes.costs(by_class)
    return type(model)([*model.steps[:-1], ("classify", classifier)])


def cells_frame(table: Table) -> pl.DataFrame:
    """The values as they came: text as written, and a typed source's own types."""
    return pl.DataFrame({column.name: column.cells for column in table.columns}, nan_to_null=True)


def beside(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """Join side by side. A name on the right that is taken gets a number."""
    taken = {name.casefold() for name in left.columns}
    renamed = []
    for column in right:
        tries = chain([column.name], (f"{column.name}_{number}" for number in count(2)))
        name = next(name for name in tries if name.casefold() not in taken)
        taken.add(name.casefold())
        renamed.append(column.alias(name))
    return left.hstack(renamed)
