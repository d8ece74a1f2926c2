"""Rows with their predictions beside them."""

from collections.abc import Mapping
from copy import copy
from itertools import chain, count
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import softmax

from cuedrop.errors import require_count
from cuedrop.evaluation import log_odds
from cuedrop.learning import model_specs
from cuedrop.learning.arrays import Floats, Matrix
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.shift import encode_finite
from cuedrop.learning.models.storing.document import CALIBRATION
from cuedrop.learning.points import points_of, reasons_for
from cuedrop.scoring.shortlist import Shortlist
from cuedrop.tables import Table, conform, names


class Predicting:
    """What becomes of each batch. A model that has no reasons to give is refused at once."""

    def __init__(self, model: Any, reasons: int = 0, shortlist: Shortlist | None = None) -> None:
        require_count("reasons", reasons, least=0)
        self.model, self.shortlist = model, shortlist
        self._reasons, self._points = reasons, points_of(model) if reasons else None

    def frame(self, rows: pl.DataFrame, features: Table) -> pl.DataFrame:
        """The rows with their predictions. For a shortlist, only those that could be on it."""
        classifier, classes = self.model["classify"], self.model.classes_.tolist()
        # Not through the pipeline, which would give the same warnings for every batch.
        encoded = encode_finite(self.model["encode"].encoder, features).astype(np.float64)
        if self.shortlist is not None:
            return self._candidates(rows, features, encoded, self.shortlist)
        chances = classifier.predict_proba(encoded) if len(rows) else np.empty((0, len(classes)))
        return self._with_scores(rows, features, chances)

    def _candidates(
        self, rows: pl.DataFrame, features: Table, encoded: Matrix, shortlist: Shortlist
    ) -> pl.DataFrame:
        logits = _logits(self.model["classify"], encoded)
        code = self.model.classes_.tolist().index(shortlist.label)
        odds = log_odds(logits, code)
        best = np.argsort(-odds, stable=True)[: shortlist.size]
        chances = softmax(logits[best], axis=1)
        frame = self._with_scores(rows[best], features.take(best), chances, code)
        *others, rank = beside(frame, pl.DataFrame({"rank": odds[best]}))
        return pl.DataFrame([rank, *others])

    def _with_scores(
        self, rows: pl.DataFrame, features: Table, chances: Floats, toward: int | None = None
    ) -> pl.DataFrame:
        classifier, classes = self.model["classify"], self.model.classes_.tolist()
        decided = classifier.decide(chances)
        scores = pl.DataFrame(
            {"prediction": pl.Series(classes).gather(decided)}
            | {f"probability_{name}": chances[:, classes.index(name)] for name in classifier.order_}
        )
        if calibration := CALIBRATION[classifier.calibrated_]:
            scores = scores.with_columns(calibration=pl.lit(calibration))
        if self._points is not None:
            places = np.array([self._points.classes.index(label) for label in classes])
            codes = decided if toward is None else np.full(len(rows), toward)
            scores = scores.hstack(
                reasons_for(self._points, features, self._reasons, places[codes])
            )
        return beside(rows, scores)


def predictions_frame(rows: pl.DataFrame, features: Any, model: Any) -> pl.DataFrame:
    """The rows as they came, then each one's prediction and its probabilities."""
    return Predicting(model).frame(rows, conform(features, model_specs(model))[0])


def _logits(classifier: Any, encoded: Matrix) -> Floats:
    """Shape (rows, classes), in the order of `classes_`."""
    if not encoded.shape[0]:
        return np.empty((0, len(classifier.classes_)))
    if not hasattr(classifier, "coef_"):
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(classifier.predict_proba(encoded)))
    # In a dense product, a row's last digit depends on its place, which would break ties.
    scores = classifier.decision_function(csr_array(encoded))
    return np.asarray(scores if scores.ndim == 2 else np.outer(scores, [0, 1]))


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
