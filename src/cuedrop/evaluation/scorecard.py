"""One model's scores on rows whose truth is known."""

from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Codes, Flags, Floats
from cuedrop.errors import CuedropError
from cuedrop.evaluation.bootstrap import estimate_scores
from cuedrop.evaluation.intervals import Estimate, estimate_share_by_case
from cuedrop.evaluation.metrics import decide


@dataclass(frozen=True)
class ClassScores:
    rows: int
    """How many rows are truly of this class."""
    decided: int
    """How many rows the model gave this class."""
    recall: Estimate | None
    """The share of `rows` that the model found; None if there are none."""
    precision: Estimate | None
    """The share of `decided` that were right; None if there are none."""


@dataclass(frozen=True)
class Scorecard:
    """Shares run from 0 to 1. A score is None where it needs two classes and the rows hold one."""

    rows: int
    scores: dict[str, Estimate | None]
    classes: tuple[ClassScores, ...]


def evaluate(
    probabilities: Floats, labels: Codes, *, costs: Floats | None = None, cases: Codes | None = None
) -> Scorecard:
    """Score (rows, classes) probabilities against each row's true class, with 95% intervals.

    Rows that share a number in `cases`, such as one patient's, are lucky or unlucky together.

    >>> card = evaluate(np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([0, 1]))
    >>> card.rows, f"{card.scores['accuracy']:.0%}"
    (2, '100% (34% to 100%)')
    """
    _require_rows(labels)
    decisions = decide(probabilities, costs)

    def share_right(among: Flags) -> Estimate | None:
        hits = (decisions == labels)[among]
        return estimate_share_by_case(hits, None if cases is None else cases[among])

    def of_class(code: int) -> ClassScores:
        truly, decided = labels == code, decisions == code
        counts = int(truly.sum()), int(decided.sum())
        return ClassScores(*counts, share_right(truly), share_right(decided))

    scores = estimate_scores([probabilities], [1], labels, costs, cases)
    return Scorecard(
        rows=len(labels),
        scores=scores | {"accuracy": share_right(np.ones(len(labels), bool))},
        classes=tuple(map(of_class, range(probabilities.shape[1]))),
    )


def compare(
    probabilities: Floats,
    other: Floats,
    labels: Codes,
    *,
    costs: Floats | None = None,
    cases: Codes | None = None,
) -> dict[str, Estimate | None]:
    """Each score of one model minus that of another, with a 95% interval paired by row.

    The interval covers the luck of these rows, not that of the models' training.
    """
    _require_rows(labels)
    return estimate_scores([probabilities, other], [1, -1], labels, costs, cases)


def _require_rows(labels: Codes) -> None:
    if not len(labels):
        raise CuedropError("There is no row to score on. Give rows whose true class is known.")
