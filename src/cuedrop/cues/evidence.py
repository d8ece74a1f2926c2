"""The evidence for a way of deciding: the log probability of yes/no answers, averaged over all
of that way's settings.

Averaging, where a fit would take the best, charges a model for its freedom: a category of twenty
levels must match many more answers than a flag to be believed as much. And unlike a
cross-validated score, evidence stays valid when active learning chose the rows.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, expit

from cuedrop.cues.cases import Cases, Codes, Flags, Floats, slots_of
from cuedrop.cues.logistic import curvature, fit_logistic, loss

_PAIRED_CLASSES = 4
_INTERCEPT_SPREAD = 2.0


def log_mean(logs: ArrayLike, axis: Any = None) -> Floats:
    """The log of the mean of exp(logs)."""
    logs = np.asarray(logs)
    peak = logs.max(axis=axis, keepdims=True)
    return np.asarray(np.log(np.exp(logs - peak).mean(axis=axis)) + peak.squeeze(axis))


def class_pairs(labels: Codes) -> Iterator[tuple[Flags, Flags]]:
    """Make yes/no problems: for each pair of the commonest classes, its rows and their answers.

    Between any two classes, one cue is still one cut, and a weighted sum is still a weighted sum.
    """
    counts = np.bincount(labels)
    commonest = np.argsort(-counts, kind="stable")[:_PAIRED_CLASSES]
    for no, yes in combinations(sorted(commonest[counts[commonest] > 0]), 2):
        rows = (labels == no) | (labels == yes)
        yield rows, labels[rows] == yes


def pooled(by_pair: Sequence[Floats]) -> Floats:
    """Add up the pairs' evidence, with each answer once: of k classes, it is in k − 1 pairs."""
    return np.asarray(np.sum(by_pair, axis=0) / np.ceil(np.sqrt(len(by_pair))))


def guess_evidence(noes: ArrayLike, yeses: ArrayLike) -> Floats:
    """For answers given at a fixed but unknown rate, under Jeffreys' prior."""
    return np.asarray(betaln(np.add(noes, 0.5), np.add(yeses, 0.5)) - np.log(np.pi))


def cue_evidence(cases: Cases, yes: Flags, weights: Floats, rates: Floats) -> Floats:
    """For each attribute alone putting the annotator in one of two states: (settings, attributes).

    `rates[setting, state]` is the chance of a yes. A number has one state on each side of a cut.
    Each level of a category, and a number's gap, may have either. Rows that hid the attribute
    count as guesses.
    """
    counts = np.array([weights * ~yes, weights * yes])
    logs = np.log(np.stack([1 - rates, rates], axis=2))
    ranged = cases.shown & ~cases.categorical & ~np.isnan(cases.values)
    evidence = _over_cuts(np.where(ranged, cases.values, np.nan), counts, logs)
    if not ranged.all():
        evidence += _over_groups(cases, cases.shown & ~ranged, counts, logs)
        evidence += guess_evidence(*(counts @ ~cases.shown))
    return evidence


def _over_cuts(values: Floats, counts: Floats, logs: Floats) -> Floats:
    """Average over each column's cuts and both directions. NaN takes no part."""
    order = values.T.argsort(axis=1)
    ordered = np.sort(values.T, axis=1)
    below = (counts[:, order] * ~np.isnan(ordered)).cumsum(axis=2)
    allowed = np.zeros(ordered.shape, dtype=bool)
    np.less(ordered[:, :-1], ordered[:, 1:], out=allowed[:, :-1])
    allowed[:, -1] = ~allowed.any(axis=1)  # a constant has all its rows on one side
    columns, places = allowed.nonzero()
    low = below[:, columns, places]
    splits = logs @ low + logs[:, ::-1] @ (below[:, columns, -1] - low)
    cuts = allowed.sum(axis=1)
    starts = cuts.cumsum() - cuts
    peaks = np.maximum.reduceat(splits, starts, axis=2).max(axis=1)
    sums = np.add.reduceat(np.exp(splits - peaks[:, None, columns]).sum(axis=1), starts, axis=1)
    return np.asarray(peaks + np.log(sums / (2 * cuts)))


def _over_groups(cases: Cases, grouped: Flags, counts: Floats, logs: Floats) -> Floats:
    """Average over the state of each group of equal cells, and add up each column's groups."""
    rows, columns = grouped.nonzero()
    cells = slots_of(cases.values[rows, columns]) * cases.width + columns
    groups, members = np.unique(cells, return_inverse=True)
    by_state = logs @ [np.bincount(members, count[rows], len(groups)) for count in counts]
    by_group = np.logaddexp(by_state[:, 0], by_state[:, 1]) - np.log(2)
    return np.array([np.bincount(groups % cases.width, one, cases.width) for one in by_group])


def weighted_sum_evidence(features: Floats, yes: Flags, weights: Floats) -> float:
    """For logistic regression with a unit normal prior on each weight, by Laplace's method.

    Both answers must occur.
    """
    if features.shape[1] > len(features):
        # The prior is round, so the rows' own span gives the same evidence with fewer weights.
        variances, axes = np.linalg.eigh(features @ features.T)
        features = axes * np.sqrt(variances.clip(0))
    design, targets = np.column_stack([features, np.ones(len(yes))]), yes.astype(np.float64)
    theta = fit_logistic(design, targets, weights, np.zeros(design.shape[1]), tolerance=1e-2)
    hessian = curvature(design, expit(design @ theta), weights)
    hessian[-1, -1] += _INTERCEPT_SPREAD**-2
    volume = -np.linalg.slogdet(hessian)[1] / 2 - np.log(_INTERCEPT_SPREAD)
    return float(volume - loss(design, targets, weights, theta))
