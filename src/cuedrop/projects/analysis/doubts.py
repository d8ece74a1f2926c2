"""The answers that the model finds least likely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.evaluation import decide
from cuedrop.learning import Follower, Record
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.projects.setup import Snapshot

_FOLDS = 3


@dataclass(frozen=True)
class Doubt:
    """The model would answer `instead`, and gives the answer `label` this `probability`."""

    row: int
    label: str
    probability: float
    instead: str
    calibrated: bool


def find_doubts(snapshot: Snapshot, learner: Follower) -> tuple[Doubt, ...]:
    """One for each row with an answer that the model would not give, the least likely first.

    A ruling or a known outcome has settled its row, which is left out.
    """
    history, classes = snapshot.history, snapshot.setup.settings.classes
    settled = {*history.outcomes.known(), *(ruling.row for ruling in history.rulings())}
    answers = [record for record in history.opinions() if record.row not in settled]
    if not answers or not learner.is_fitted:
        return ()
    chances = _chances(snapshot, learner, answers)
    said = np.array([classes.index(record.label) for record in answers])
    decided = decide(chances, learner.losses)
    of_answer, calibrated = chances[np.arange(len(answers)), said], learner.calibrated
    doubts: dict[int, Doubt] = {}
    for place in np.argsort(of_answer, kind="stable"):
        # Where only the costs overrule an answer, it is still the likeliest, and in no doubt.
        if decided[place] != said[place] and of_answer[place] < chances[place].max():
            row, label, instead = answers[place].row, classes[said[place]], classes[decided[place]]
            doubts.setdefault(row, Doubt(row, label, float(of_answer[place]), instead, calibrated))
    return tuple(doubts.values())


def _chances(snapshot: Snapshot, learner: Follower, answers: Sequence[Record]) -> Floats:
    rows: Indices = np.array([record.row for record in answers])
    chances = learner.snapshot().probabilities(learner.rows(rows))
    if not snapshot.setup.is_linear:
        # A flexible model learns even a wrong answer by heart, so ask one that has not seen it.
        folds = np.unique(rows, return_inverse=True)[1] % _FOLDS
        for fold in np.unique(folds):
            blind = _without(snapshot, set(rows[folds == fold].tolist()))
            if blind.is_fitted:
                unseen = learner.rows(rows[folds == fold])
                chances[folds == fold] = blind.snapshot().probabilities(unseen)
    return chances


def _without(snapshot: Snapshot, rows: set[int]) -> Follower:
    return snapshot.learner(lambda record: record.row not in rows)
