"""One class against the rest: are its probabilities right, and where should the threshold be?"""

from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.evaluation.intervals import Estimate, estimate_share

_ROWS_A_BIN, _MOST_BINS = 10, 10
_THRESHOLDS = np.arange(101) / 100


@dataclass(frozen=True)
class CalibrationBin:
    rows: int
    predicted: float
    """The mean probability of these rows."""
    observed: Estimate
    """The share of them that are truly of the class."""


@dataclass(frozen=True)
class AtThreshold:
    """What happens if every row whose probability is above `threshold` is flagged."""

    threshold: float
    flagged: int
    caught: int
    """The flagged rows that are truly of the class."""
    missed: int
    recall: float | None
    precision: float | None
    accuracy: float
    cost: float


def calibration(probabilities: Floats, labels: Codes, *, positive: int = 1) -> list[CalibrationBin]:
    """Group the rows by their probability of class `positive`, into bins of about equal size.

    Few rows get fewer bins, and equal probabilities share one.
    """
    chances, members = probabilities[:, positive], labels == positive
    bins = max(1, min(_MOST_BINS, len(labels) // _ROWS_A_BIN))
    places = np.searchsorted(np.quantile(chances, np.arange(1, bins) / bins), chances)
    return [
        CalibrationBin(
            rows=int(rows.sum()),
            predicted=float(chances[rows].mean()),
            observed=estimate_share(members[rows].sum(), rows.sum()),
        )
        for rows in (places == place for place in np.unique(places))
    ]


def along_threshold(
    probabilities: Floats, labels: Codes, *, positive: int = 1, costs: Floats
) -> list[AtThreshold]:
    """Score flagging class `positive` at each of the thresholds 0, 0.01, ... 1.

    With two classes, `decide` uses the threshold costs[0] / (costs[0] + costs[1]). With more, a
    row of another class counts as right whenever it is not flagged.
    """
    by_class = [np.sort(probabilities[labels == code, positive]) for code in range(len(costs))]
    flags = np.array([len(one) - one.searchsorted(_THRESHOLDS, "right") for one in by_class])
    members, wrong = len(by_class[positive]), flags.copy()
    wrong[positive] = members - flags[positive]
    return [
        AtThreshold(
            threshold=float(threshold),
            flagged=int(flagged),
            caught=int(caught),
            missed=int(errors[positive]),
            recall=float(caught / members) if members else None,
            precision=float(caught / flagged) if flagged else None,
            accuracy=float(1 - errors.sum() / len(labels)),
            cost=float(errors @ costs / len(labels)),
        )
        for threshold, flagged, caught, errors in zip(
            _THRESHOLDS, flags.sum(axis=0), flags[positive], wrong.T, strict=True
        )
    ]
