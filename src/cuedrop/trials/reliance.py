"""How far each person's answers followed their first cue, by arm and over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Cases, Codes, Flags, fit_cue
from cuedrop.learning import Record
from cuedrop.trials.evidence import Evidence

_FEWEST_ANSWERS = 10
# A cue starts with this many answers, half of them against it, so that one that was seldom shown
# does not win by luck.
_DOUBT = 10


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
    learner = evidence.learners[0]
    names, table = learner.attributes, learner.table.take([record.row for record in answers])
    shown = np.array([[name not in record.hidden for name in names] for record in answers])
    cases = Cases.of([table[name] for name in names], shown)
    labels = np.array([learner.classes.index(record.label) for record in answers])
    judged = {
        column: agrees
        for column in np.flatnonzero(shown.sum(axis=0) >= _FEWEST_ANSWERS).tolist()
        if (agrees := _agreement(cases, labels, column)) is not None
    }
    if not judged:
        return Reliance(name, len(answers))

    def merit(column: int) -> float:
        seen = judged[column][shown[:, column]]
        return float((seen.sum() + _DOUBT / 2) / (len(seen) + _DOUBT))

    first = max(judged, key=merit)
    agrees, arms = judged[first], np.array([record.question.arm for record in answers])
    by_arm = tuple(_share(agrees[arms == arm]) for arm in range(len(evidence.learners)))
    early, late = map(_share, np.array_split(agrees[shown[:, first]], 2))
    return Reliance(name, len(answers), names[first], by_arm, early, late)


def _agreement(cases: Cases, labels: Codes, column: int) -> Flags | None:
    """Whether each answer agrees with the attribute's cue, as fitted without that answer."""
    folds = np.cumsum(cases.shown[:, column]) % 5
    agrees = np.empty(len(labels), dtype=bool)
    for fold in range(5):
        held = folds == fold
        cue = fit_cue(cases.take(~held), labels[~held], column, balanced=False)
        if cue is None:
            return None
        agrees[held] = cue.says(cases.values[held, column]) == labels[held]
    return agrees


def _share(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None
