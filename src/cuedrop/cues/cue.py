"""A cue: one attribute, cut into ranges or grouped by level, each giving one answer."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cuedrop.cues.cases import Cases, Codes, Flags, Floats, median_of, slots_of, sum_by


@dataclass(frozen=True)
class Cue:
    """How one attribute alone answers.

    >>> age = Cue(column=0, cuts=(40.0,), answers=(0, 1), gap=0, score=0.9)
    >>> age.says(np.array([25, 40, 41, np.nan]))
    array([0, 0, 1, 0])
    """

    column: int
    cuts: tuple[float, ...]
    """Ascending; a value on a cut belongs to the range below it. A category has none."""
    answers: tuple[int, ...]
    """The class of each range or, in a category, of each level."""
    gap: int
    """The class of a gap."""
    score: float
    """The accuracy, plain or balanced, where it was fitted."""
    other: int = 0
    """In a category, the class of a level that the fit never met."""

    def says(self, values: Floats) -> Codes:
        if self.cuts:
            answers = np.array(self.answers, np.intp)[np.searchsorted(self.cuts, values)]
            return np.where(np.isnan(values), self.gap, answers)
        by_slot = np.array([self.other, self.gap, *self.answers, self.other], np.intp)
        return by_slot.take(slots_of(values), mode="clip")

    def answer(self, value: float) -> int:
        """`says` for one value, without NumPy's cost a call."""
        if value != value:
            return self.gap
        if self.cuts:
            return self.answers[bisect_left(self.cuts, value)]
        return self.answers[int(value)] if 0 <= value < len(self.answers) else self.other


def fit_cue(cases: Cases, labels: Codes, column: int, *, balanced: bool = True) -> Cue | None:
    """The most accurate cue on one attribute, over the rows in which it was shown.

    A number gets at most one range a class, and its gaps count as the median. A category gives
    each level, and the gap, its best class; with two classes that is the best cut of the levels
    ordered by their share of positives. None if the attribute tells nothing. O(n log n).
    """
    rows, values = cases.seen(column)
    labels = labels[rows]
    counts = np.bincount(labels)
    classes = int(np.count_nonzero(counts))
    if classes < 2:
        return None
    worth = 1 / (classes * counts.clip(1)) if balanced else np.full(len(counts), 1 / len(labels))
    if not cases.categorical[column] and (gaps := np.isnan(values)).any():
        values = np.where(gaps, median_of(values), values)
    credit = np.eye(len(counts))[labels] * worth
    return best_cue(values, credit, column, categorical=cases.categorical[column], most=classes)


def best_cue(
    values: Floats, credit: Floats, column: int, *, categorical: bool, most: int
) -> Cue | None:
    """The cue that earns most, where `credit[row, answer]` is what that answer earns in that row.

    A number gets at most `most` ranges, and its gaps an answer of their own; if it has none, a gap
    is answered like the median. None if one answer for every row does as well.
    """
    if categorical:
        return _group_levels(column, slots_of(values), credit)
    gaps = np.isnan(values)
    if gaps.all():
        return None
    distinct, places = np.unique(values[~gaps], return_inverse=True)
    ends, answers, score = _best_ranges(sum_by(places, credit[~gaps]), most)
    cuts = tuple(float(distinct[end - 1] + distinct[end]) / 2 for end in ends)
    in_gaps = credit[gaps].sum(axis=0)
    gap = int(in_gaps.argmax()) if gaps.any() else answers[bisect_left(cuts, median_of(values))]
    if not cuts:
        if gap == answers[0]:
            return None
        cuts, answers = (np.inf,), answers * 2  # all that matters is whether there is a value
    return Cue(column, cuts, answers, gap, score + float(in_gaps.max()))


def median_cue(cases: Cases, labels: Codes, column: int) -> Cue | None:
    """The cue that cuts an attribute at its median, in the more accurate direction.

    A category's levels are first ordered by their share of positives. None for a constant.
    """
    rows, values = cases.seen(column)
    labels = labels[rows]
    if not len(labels):
        return None
    if labels.max() > 1:
        return _quantile_cue(cases.take(rows), labels, column)
    if cases.categorical[column]:
        slots = slots_of(values)
        sizes = np.bincount(slots, minlength=2)
        shares = np.bincount(slots, labels, minlength=2) / sizes.clip(1)
        shares[sizes == 0] = labels.mean()
        values = shares[slots]
    median = median_of(values)
    values = np.where(np.isnan(values), median, values)
    above = min(values > median, values >= median, key=_unevenness)
    if above.all() or not above.any():
        return None
    cut = float(values[~above].max() + values[above].min()) / 2
    accuracy = float(np.mean(above == labels))
    answers, score = ((0, 1), accuracy) if accuracy >= 0.5 else ((1, 0), 1 - accuracy)
    if not cases.categorical[column]:
        return Cue(column, (cut,), answers, answers[median > cut], score)
    other, gap, *levels = (answers[share > cut] for share in shares.tolist())
    return Cue(column, (), tuple(levels), gap, score, other)


def rank_cues(
    cases: Cases, labels: Codes, fit: Callable[[Cases, Codes, int], Cue | None] = fit_cue
) -> list[Cue]:
    """Each attribute's cue, the best first; of equals, the leftmost."""
    cues = (fit(cases, labels, column) for column in range(cases.width))
    return sorted((cue for cue in cues if cue), key=lambda cue: -round(cue.score, 12))


def redirected(cue: Cue, values: Floats, labels: Codes) -> Cue:
    """The cue with its answers traded among the classes, so as to match most of these labels."""
    from scipy.optimize import linear_sum_assignment

    votes = cue.says(values)
    classes = max(labels.max(), cue.gap, cue.other, *cue.answers) + 1
    matches = np.bincount(votes * classes + labels, minlength=classes**2).reshape(classes, classes)
    traded = linear_sum_assignment(matches, maximize=True)[1]
    other, gap, *answers = traded[[cue.other, cue.gap, *cue.answers]].tolist()
    accuracy = float(np.mean(traded[votes] == labels))
    return replace(cue, answers=tuple(answers), gap=gap, other=other, score=accuracy)


def _quantile_cue(cases: Cases, labels: Codes, column: int) -> Cue | None:
    """The median's cut for more classes: ranges of about equal size, one for each class.

    A category has no order to cut, so each level gives the class that is most typical of it.
    """
    values = cases.values[:, column]
    if cases.categorical[column]:
        cue = fit_cue(cases, labels, column)
        return cue and replace(cue, score=float(np.mean(cue.says(values) == labels)))
    median, classes = median_of(values), labels.max() + 1
    distinct, counts = np.unique(np.where(np.isnan(values), median, values), return_counts=True)
    if len(distinct) < 2:
        return None
    below, wanted = counts.cumsum()[:-1] / len(values), np.arange(1, classes) / classes
    ends = np.unique(np.abs(below - wanted[:, None]).argmin(axis=1))
    cuts = tuple(((distinct[ends] + distinct[ends + 1]) / 2).tolist())
    ranges = Cue(column, cuts, tuple(range(len(cuts) + 1)), bisect_left(cuts, median), 0.0)
    return redirected(ranges, values, labels)


def _unevenness(side: Flags) -> int:
    return abs(2 * int(np.count_nonzero(side)) - len(side))


def _group_levels(column: int, slots: Codes, credit: Floats) -> Cue | None:
    earned = sum_by(slots, credit, places=2)
    met = np.bincount(slots, minlength=2) > 0
    commonest = np.count_nonzero(credit > 0, axis=0).argmax()
    answers = np.where(met, earned.argmax(axis=1), commonest)
    if not met.any() or np.ptp(answers[met]) == 0:
        return None
    other, gap, *levels = answers.tolist()
    return Cue(column, (), tuple(levels), gap, float(earned.max(axis=1).sum()), other)


def _best_ranges(credit: Floats, most: int) -> tuple[list[int], tuple[int, ...], float]:
    """Split sorted values into at most `most` ranges, one class each, for the greatest credit.

    A dynamic programme: `best[i]` is the most that the first i values earn in the ranges so far.
    Returns where each range but the last ends, each range's class, and the credit.
    """
    earned = np.zeros((credit.shape[1], len(credit) + 1))
    np.cumsum(credit.T, axis=1, out=earned[:, 1:])
    best = earned.max(axis=0)
    leads = []
    for _ in range(most - 1):
        leads.append((best - earned).round(12))
        best = (earned + np.maximum.accumulate(leads[-1], axis=1)).max(axis=0)

    ranges, end = [], len(credit)
    for lead in reversed(leads):
        answer = int((earned[:, end] + lead[:, : end + 1].max(axis=1)).argmax())
        ranges.append((end, answer))
        end = int(lead[answer, : end + 1].argmax())
    ranges.append((end, int(earned[:, end].argmax())))
    ranges.append((0, -1))

    filled = [this for before, this in pairwise(reversed(ranges)) if this[0] > before[0]]
    changes = [this for this, after in pairwise(filled) if this[1] != after[1]]
    answers = tuple(answer for _, answer in [*changes, filled[-1]])
    return [end for end, _ in changes], answers, float(best[-1])
