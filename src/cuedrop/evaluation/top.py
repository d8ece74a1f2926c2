"""How good a shortlist is: the share of a class among the rows that rank highest for it."""

from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Codes, Flags, Floats
from cuedrop.errors import CuedropError, require_count
from cuedrop.evaluation.intervals import Estimate, estimate_share_by_case

_USUAL_SIZES = (5, 10, 25, 50, 100)


@dataclass(frozen=True)
class AtTop:
    k: int
    precision: Estimate
    """The share of the top k rows that are truly of the class."""
    base_rate: float
    """The share of all the rows that are, which is what picking at random gets."""


def log_odds(logits: Floats, positive: int) -> Floats:
    """Of one class against the rest. They tell rows apart whose probabilities all round to 1."""
    others = np.logaddexp.reduce(np.delete(logits, positive, axis=1), axis=1)
    return np.asarray(logits[:, positive] - others)


def precision_at(scores: Floats, members: Flags, k: int, *, cases: Codes | None = None) -> AtTop:
    """The share of `members` among the k highest scores. Rows that tie share the last places.

    >>> members = np.array([True, True, False, False])
    >>> precision_at(np.array([9, 5, 5, 1]), members, 2).precision.value
    0.75
    """
    require_count("k", k, least=1)
    if k > len(scores):
        raise CuedropError(f"There is no top {k:,} of {len(scores):,} rows. Give a smaller k.")
    last = np.partition(scores, -k)[-k]
    rows = np.flatnonzero(scores >= last)
    ties = scores[rows] == last
    weights = np.where(ties, (k - (~ties).sum()) / ties.sum(), 1)
    share = estimate_share_by_case(members[rows], None if cases is None else cases[rows], weights)
    assert share is not None
    return AtTop(int(k), share, float(members.mean()))


def along_top(
    logits: Floats, labels: Codes, *, positive: int = 1, cases: Codes | None = None
) -> list[AtTop]:
    """For shortlists of the usual sizes, up to half of the rows."""
    scores, sizes = log_odds(logits, positive), [k for k in _USUAL_SIZES if 2 * k <= len(labels)]
    return [precision_at(scores, labels == positive, k, cases=cases) for k in sizes]
