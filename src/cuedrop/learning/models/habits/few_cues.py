"""The few-cue explanation: a tree or a tally, seen as a table of a few cues' votes.

The whole rows are grouped by the first cue's vote, and the groups are split by one more cue at a
time. Each group answers at rates of its own. A split must pay for naming its attribute and cut.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.models.habits.bins import RANGES
from cuedrop.learning.models.habits.order import CueOrder

_BINS = RANGES + 1
_MOST_CUES = 5
_HOPELESS = 5.0  # in log odds behind the best table so far


@dataclass(frozen=True)
class FewCues:
    log_odds: float
    """For these cues together, against the first alone."""
    gains: Floats
    """For each attribute, how much it added to the log probability of the answers."""


def fit_few_cues(order: CueOrder) -> FewCues:
    bins, answers = order.bins, order.answers
    whole = answers.shown.all(axis=1)
    gains = np.zeros(len(bins))
    best = FewCues(-_HOPELESS if len(bins) > 1 else -np.inf, gains.copy())
    labels = np.unique(answers.labels[whole], return_inverse=True)[1]
    if not labels.any():
        return best
    cue = order.first
    groups = order.votes[answers.binned[whole, cue]].argmax(axis=1)
    binned = answers.binned[whole] - bins.starts
    for place in np.flatnonzero(bins.sizes > _BINS):
        # Of a category's many levels, those that were shown most are told apart.
        counts = np.bincount(binned[:, place])
        places = np.argsort(np.argsort(-counts, kind="stable"))
        binned[:, place] = np.minimum(places, _BINS - 1)[binned[:, place]]
    evidence = _Evidence(labels)
    gains[cue] = max(evidence.of_groups(groups) - evidence.of_groups(0 * groups), 0)
    cuts = (bins.used - 1).clip(1, _BINS)
    prices = np.log(len(bins)) + np.where(bins.ranged, np.log(cuts), cuts * np.log(2)) + bins.prices
    log_odds = 0.0
    for _ in range(min(_MOST_CUES, len(bins)) - 1):
        prices[cue] = np.inf
        groups = np.unique(groups, return_inverse=True)[1]
        by_cut, ordered = evidence.of_splits(groups, binned, ~bins.ranged)
        cue, cut = divmod(int((by_cut - prices[:, None]).round(9).argmax()), _BINS)
        gains[cue] = by_cut[cue, cut]
        log_odds += gains[cue] - prices[cue]
        if log_odds > best.log_odds:
            best = FewCues(float(log_odds), gains.clip(0))
        elif log_odds < max(best.log_odds, 0) - _HOPELESS:
            break
        groups = 2 * groups + np.isin(binned[:, cue], ordered[cue, : cut + 1])
    return best


class _Evidence:
    """The log probability of grouped labels, averaged over each group's unknown rates."""

    def __init__(self, labels: Indices) -> None:
        self._labels, self._classes = labels, int(labels.max()) + 1
        counts = np.arange(len(labels) + 1)
        self._of_class = gammaln(counts + 1 / self._classes) - gammaln(1 / self._classes)
        self._of_size = gammaln(counts + 1)

    def of_groups(self, groups: Indices) -> float:
        return float(self._of(self._count(groups, self._labels, groups.max() + 1)))

    def of_splits(
        self, groups: Indices, binned: Indices, categorical: Flags
    ) -> tuple[Floats, Indices]:
        """(attributes, bins): the gain of a cut after each bin, and the bins in that order."""
        width, count = binned.shape[1], groups.max() + 1
        cells = (np.arange(width) * _BINS + binned) * count + groups[:, None]
        counts = self._count(cells, self._labels[:, None], width * _BINS * count)
        counts = counts.reshape(width, _BINS, count, self._classes)
        totals, sizes = counts[0].sum(axis=0), counts.sum(axis=3)
        # A category's levels are ordered by how often they add to the commonest answer.
        commonest = totals.sum(axis=0).argmax()
        surplus = counts[..., commonest] - sizes * totals[:, commonest] / totals.sum(axis=1)
        by_surplus = (surplus.sum(axis=2) / (sizes.sum(axis=2) + 1)).argsort(axis=1, kind="stable")
        ordered = np.where(categorical[:, None], by_surplus, np.arange(_BINS))
        below = counts[np.arange(width)[:, None], ordered].cumsum(axis=1)
        return self._of(below) + self._of(totals - below) - self._of(totals), ordered

    def _count(self, groups: Indices, labels: Indices, size: int) -> Indices:
        slots = (groups * self._classes + labels).ravel()
        return np.bincount(slots, minlength=size * self._classes).reshape(size, self._classes)

    def _of(self, counts: Indices) -> Floats:
        """(..., groups, classes) to (...)."""
        sizes = self._of_size[counts.sum(axis=-1)].sum(axis=-1)
        return np.asarray(self._of_class[counts].sum(axis=(-2, -1)) - sizes)
