"""Intervals for any score, which stay honest for a handful of rows.

A plain bootstrap of two right answers says "100%, for certain". So the rows are reweighted at
random (the Bayesian bootstrap) together with one imagined row, shared among the classes: it is
predicted as badly as possible for the bad end of the interval, and perfectly for the good end.
For accuracy this is exactly Clopper and Pearson's interval.
"""

from collections.abc import Sequence

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.evaluation.intervals import Estimate
from cuedrop.evaluation.metrics import METRICS, score

_DRAWS = 600
# Beyond about this many rows, fewer stand in for them with heavier weights, which bounds the work.
_MOST_ROWS = 1000


def estimate_scores(
    models: Sequence[Floats],
    signs: Sequence[int],
    labels: Codes,
    costs: Floats | None,
    cases: Codes | None = None,
) -> dict[str, Estimate | None]:
    """Estimate the signed sum of the models' scores: one model's own, or two's difference."""
    classes = models[0].shape[1]
    if cases is None or len(np.unique(cases)) == len(cases):
        kept, stands_for = _stand_ins(models, labels)
        units = np.arange(len(kept))
    else:
        kept, stands_for, units = _whole_cases(labels, cases)
    count = int(units.max()) + 1
    shapes = np.full(count + classes, 1 / classes)
    shapes[units] = stands_for
    weights = np.random.default_rng(0).gamma(shapes, size=(_DRAWS, len(shapes)))
    # The imagined row weighs as much as an average case.
    weights = np.hstack([weights[:, units], weights[:, count:] * len(kept) / count])

    def summed(probabilities: Sequence[Floats], truth: Codes, weights: Floats | None) -> Floats:
        scored = (score(one, truth, costs=costs, weights=weights) for one in probabilities)
        return np.tensordot(signs, [list(scores.values()) for scores in scored], axes=1)

    def draws(direction: int) -> Floats:
        perfect, wrong = np.eye(classes), np.roll(np.eye(classes), 1, axis=1)
        extended = [
            np.vstack([model[kept], perfect if sign == direction else wrong])
            for model, sign in zip(models, signs, strict=True)
        ]
        return summed(extended, np.append(labels[kept], np.arange(classes)), weights)

    values = summed(models, labels, None)
    shifts = values - summed([model[kept] for model in models], labels[kept], stands_for)
    ends = np.quantile([draws(-1), draws(1)], [0.025, 0.975], axis=-1) + shifts
    lows, highs = (
        np.minimum(ends.min(axis=(0, 1)), values),
        np.maximum(ends.max(axis=(0, 1)), values),
    )
    return {
        name: None if np.isnan(value) else Estimate(float(value), float(low), float(high))
        for name, value, low, high in zip(METRICS, values, lows, highs, strict=True)
    }


def _whole_cases(labels: Codes, cases: Codes) -> tuple[Codes, Floats, Codes]:
    """The rows of some cases, how many cases each stands for, and their cases counted from 0."""
    sizes, cases = np.bincount(labels), np.unique(cases, return_inverse=True)[1]
    # Cases are drawn for each class by itself. Each goes with the rarest class that it has.
    strata = np.full(cases.max() + 1, len(sizes))
    np.minimum.at(strata, cases, sizes.argsort().argsort()[labels])
    stands_for, rng = np.zeros(len(strata)), np.random.default_rng(0)
    for stratum in (present := np.unique(strata)):
        own, rows = np.flatnonzero(strata == stratum), int((strata[cases] == stratum).sum())
        count = min(len(own), max(len(own) * _MOST_ROWS // (rows * len(present)), 50))
        stands_for[rng.choice(own, count, replace=False)] = len(own) / count
    kept = np.flatnonzero(stands_for[cases])
    return kept, stands_for[cases[kept]], np.unique(cases[kept], return_inverse=True)[1]


def _stand_ins(models: Sequence[Floats], labels: Codes) -> tuple[Codes, Floats]:
    """Rows spread evenly over each class's predictions, and how many rows each stands for.

    They come sorted, so an interval does not depend on the order of the rows.
    """
    own = [model[np.arange(len(labels)), labels] for model in models]
    order = np.lexsort([*np.hstack(models).T, *own])
    present = np.unique(labels)
    kept, stands_for = [], []
    for code in present:
        rows = order[labels[order] == code]
        count = min(len(rows), max(_MOST_ROWS // len(present), 50))
        kept.append(rows[((np.arange(count) + 0.5) * len(rows) / count).astype(np.intp)])
        stands_for.append(np.full(count, len(rows) / count))
    return np.concatenate(kept), np.concatenate(stands_for)
