"""One label for each row: its true outcome, or else its ruling, or else what its answers say."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from scipy.special import softmax

from cuedrop.learning import Follower, Record
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.prior import USUAL_ACCURACY
from cuedrop.learning.models.storing.document import CALIBRATION
from cuedrop.projects.exchange.layout import exported_cells
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import beside

_LEAST_WEIGHT = 1e-3  # A lone answer is its row's consensus, whoever gave it.


def consensus_frame(snapshot: Snapshot, learner: Follower) -> pl.DataFrame:
    setup, history = snapshot.setup, snapshot.history
    count, answers = len(setup.table), history.opinions()
    rows = np.array([record.row for record in answers], dtype=np.intp)
    answered, places = np.unique(rows, return_inverse=True)
    chances = _chances(learner, answers, places)
    best = [setup.settings.classes[code] for code in chances.argmax(axis=1)]
    rulings = {ruling.row: ruling.label for ruling in history.rulings()}
    own = pl.DataFrame(
        {
            "row": np.arange(count),
            "answers": np.bincount(rows, minlength=count),
            "consensus": _sparse(count, answered.tolist(), best),
            "probability": _sparse(count, answered.tolist(), chances.max(axis=1), pl.Float64),
            "calibration": _sparse(count, answered.tolist(), [CALIBRATION[False]] * len(best)),
            "ruling": _sparse(count, list(rulings), list(rulings.values())),
        }
    )
    known = outcomes_frame(snapshot)
    own = own.with_columns(label=pl.coalesce(known["outcome"], "ruling", "consensus"))
    return beside(own.hstack(known), exported_cells(setup, range(count)))[setup.standing]


def outcomes_frame(snapshot: Snapshot) -> pl.DataFrame:
    """Each row's true `outcome`, and its `split`: taught, held out or set aside."""
    sides, count = snapshot.history.outcomes.sides, len(snapshot.setup.table)
    rows = [row for side in sides.values() for row in side]
    known: dict[str, list[object]] = {
        "outcome": [label for side in sides.values() for label in side.values()],
        "split": [name.replace("_", " ") for name, side in sides.items() for _ in side],
    }
    return pl.DataFrame({name: _sparse(count, rows, cells) for name, cells in known.items()})


def _sparse(
    count: int, rows: Sequence[int], values: Iterable[object], dtype: type[pl.DataType] = pl.String
) -> pl.Series:
    """A column that has values in these rows only."""
    empty = pl.Series(dtype=dtype).extend_constant(None, count)
    return empty.scatter(rows, pl.Series(values=values, dtype=dtype)) if rows else empty


def _chances(learner: Follower, answers: Sequence[Record], places: Indices) -> Floats:
    """Shape (answered rows, classes). Each answer votes with the log odds that it is right."""
    classes, seen = learner.classes, learner.observations
    accuracy = {name: learner.belief.accuracy(name) for name, _ in seen.by_annotator()}
    right = np.array([accuracy.get(one.question.asked_of, USUAL_ACCURACY) for one in answers])
    weights = np.log(right * (len(classes) - 1) / (1 - right)).clip(_LEAST_WEIGHT)
    votes = np.zeros((places.max(initial=-1) + 1, len(classes)))
    np.add.at(
        votes, (places, np.array([classes.index(one.label) for one in answers], int)), weights
    )
    return softmax(votes, axis=1)
