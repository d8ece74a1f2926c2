"""How far each person's answers followed their first cue, by arm and over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Flags
from cuedrop.learning import Record
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
from cuedrop.learning.record.question import Question
from cuedrop.trials.evidence import Evidence

_FEWEST_ANSWERS = 10


@dataclass(frozen=True)
class Reliance:
    """The shares are of answers that agree with the cue. None: there were too few to tell."""

    annotator: str
    answers: int
    cue: str | None = None
    by_arm: tuple[float | None, ...] = ()
    """Whether the cue was shown or not."""
    early: float | None = None
    """In the first half of the answers for which the cue was shown."""
    late: float | None = None


def measure_reliance(evidence: Evidence) -> tuple[Reliance, ...]:
    by_person: dict[str, list[Record]] = {}
    for record in evidence.records:
        if record.status == "answered":
            by_person.setdefault(str(record.annotator), []).append(record)
    return tuple(_reliance(evidence, *person) for person in by_person.items())


def _reliance(evidence: Evidence, name: str, answers: Sequence[Record]) -> Reliance:
    if len(answers) < _FEWEST_ANSWERS:
        return Reliance(name, len(answers))
    journal = Journal(MemoryLog(), History())
    for record in answers:
        journal.bring_in(Question(record.row, name, record.hidden), record.label)
    learner = evidence.learners[0].following(journal.history)
    habit, seen = learner.belief.of(name), learner.observations
    order, first = habit.order, habit.order.first
    if habit.explanations.guessing > 0.5 or seen.shown[:, first].sum() < _FEWEST_ANSWERS:
        return Reliance(name, len(answers))
    agrees = order.votes[order.bins.of(seen.rows)[:, first]].argmax(axis=1) == seen.labels
    arms = np.array([record.question.arm for record in answers])
    by_arm = tuple(_share(agrees[arms == arm]) for arm in range(len(evidence.learners)))
    early, late = map(_share, np.array_split(agrees[seen.shown[:, first]], 2))
    return Reliance(name, len(answers), habit.names[first], by_arm, early, late)


def _share(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None
