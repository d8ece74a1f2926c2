"""One label for each row, from all the answers to it."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from scipy.special import softmax

from cuedrop.learning import Follower, Record
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.document import CALIBRATION
from cuedrop.projects.exchange.layout import exported_cells
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import beside

# Before any check, a fully trusted person is taken to be right this often, as if in so many checks.
_USUAL_ACCURACY, _PRIOR_CHECKS = 0.8, 10
_LEAST_EDGE = 1e-3
_ROUNDS = 20


def consensus_frame(snapshot: Snapshot, learner: Follower) -> pl.DataFrame:
    setup, history = snapshot.setup, snapshot.history
    count, answers = len(setup.table), history.opinions()
    rows = np.array([record.row for record in answers], dtype=np.intp)
    answered, places = np.unique(rows, return_inverse=True)
    chances = _chances(snapshot, learner, answers, answered, places)
    best = [setup.settings.classes[code] for code in chances.argmax(axis=1)]
    rulings = {ruling.row: ruling.label for ruling in history.rulings()}
    own = pl.DataFrame(
        {
            "row": np.arange(count),
            "answers": np.bincount(rows, minlength=count),
            "consensus": sparse(count, answered.tolist(), best),
            "probability": sparse(count, answered.tolist(), chances.max(axis=1), pl.Float64),
            "calibration": sparse(count, answered.tolist(), [CALIBRATION[False]] * len(best)),
            "ruling": sparse(count, list(rulings), list(rulings.values())),
        }
    )
    own = own.with_columns(label=pl.coalesce("ruling", "consensus"))
    return beside(own, exported_cells(setup, range(count)))


def sparse(
    count: int, rows: Sequence[int], values: Iterable[object], dtype: type[pl.DataType] = pl.String
) -> pl.Series:
    """A column that has values in these rows only."""
    empty = pl.Series(dtype=dtype).extend_constant(None, count)
    return empty.scatter(rows, pl.Series(values=values, dtype=dtype)) if rows else empty


def _chances(
    snapshot: Snapshot, learner: Follower, answers: Sequence[Record], rows: Indices, places: Indices
) -> Floats:
    """Shape (rows, classes): Dawid and Skene's method, with one accuracy for each person.

    An accuracy starts from the model's trust in that person. It then follows the rows that can
    check them: those with another answer, or with an outcome that is not held out.
    """
    history, classes = snapshot.history, snapshot.setup.settings.classes
    if not answers:
        return np.empty((0, len(classes)))
    said = np.array([classes.index(record.label) for record in answers])
    _, who = np.unique([str(record.annotator) for record in answers], return_inverse=True)
    trust = {name: learner.belief.trust(name) for name, _ in learner.observations.by_annotator()}
    trusted = np.bincount(who, [trust.get(r.question.asked_of, 1) for r in answers]) / np.bincount(
        who
    )
    guess = 1 / len(classes)
    accuracy = prior = guess + trusted * (_USUAL_ACCURACY - guess)
    known = history.outcomes.taught | history.outcomes.set_aside
    truth = np.array([classes.index(known[r.row]) if r.row in known else -1 for r in answers])
    checks = (truth >= 0) | (np.bincount(places)[places] > 1)
    for _ in range(_ROUNDS):
        accuracy = np.maximum(accuracy, guess + _LEAST_EDGE)
        weights = np.log(accuracy * (len(classes) - 1) / (1 - accuracy))
        votes = np.zeros((len(rows), len(classes)))
        np.add.at(votes, (places, said), weights[who])
        chances = softmax(votes, axis=1)
        right = np.where(truth >= 0, truth == said, chances[places, said])
        hits, tries = (np.bincount(who, checks * one) for one in (right, 1.0))
        accuracy = (hits + _PRIOR_CHECKS * prior) / (tries + _PRIOR_CHECKS)
    return chances
