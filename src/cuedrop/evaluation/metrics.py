"""The scores of predicted probabilities, for many models or many weightings of the rows at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cuedrop.cues import Codes, Floats


@dataclass(frozen=True)
class Metric:
    title: str
    judges: Literal["decisions", "ranking", "probabilities"]
    meaning: str
    higher_is_better: bool = True

    @property
    def direction(self) -> int:
        """What to multiply the score by, so that more is better."""
        return 1 if self.higher_is_better else -1


METRICS = {
    "accuracy": Metric("accuracy", "decisions", "The share of rows that get their true class."),
    "balanced_accuracy": Metric(
        "balanced accuracy",
        "decisions",
        "The accuracy within each class, averaged so that a rare class counts as much as any.",
    ),
    "roc_auc": Metric(
        "AUC",
        "ranking",
        "The chance that a row of a class is ranked above a row of another. Guessing gets half.",
    ),
    "average_precision": Metric(
        "average precision",
        "ranking",
        "For a typical row of a class, the share of that class among the rows ranked as high.",
    ),
    "brier": Metric(
        "Brier score",
        "probabilities",
        "The mean squared error of the probabilities. Lower is better.",
        higher_is_better=False,
    ),
    "cost": Metric(
        "cost",
        "decisions",
        "The mean cost of the wrong decisions. Lower is better.",
        higher_is_better=False,
    ),
}
_OF_RANKING = ("roc_auc", "average_precision")


def decide(probabilities: Floats, costs: Floats | None = None) -> Codes:
    """The cheapest class, where `costs[k]` is the cost of getting a row of class k wrong, or
    `costs[k, j]` that of taking it for class j.

    >>> decide(np.array([[0.8, 0.2]])), decide(np.array([[0.8, 0.2]]), costs=np.array([1, 5]))
    (array([0]), array([1]))
    """
    return np.asarray((probabilities @ losses_of(costs, probabilities.shape[-1])).argmin(axis=-1))


def losses_of(costs: Floats | None, classes: int) -> Floats:
    """Costs in either form, as (true class, decided class)."""
    costs = np.ones(classes) if costs is None else costs
    return costs if costs.ndim == 2 else costs[:, None] * (1 - np.eye(classes))


def score(
    probabilities: Floats,
    labels: Codes,
    *,
    costs: Floats | None = None,
    weights: Floats | None = None,
    decisions: Codes | None = None,
    metrics: Iterable[str] = METRICS,
) -> dict[str, Floats]:
    """Score probabilities against the true classes, as scikit-learn defines each metric.

    Of two classes the second is the positive one. With more, AUC and average precision are means
    of each class against the rest. A class without rows is left out of such means, and a score
    that needs two classes is NaN where there is only one.

    Args:
        probabilities: (..., rows, classes).
        labels: (rows,), each row's true class by position.
        costs: as `decide` takes them; by default 1 for any mistake.
        weights: (..., rows). The leading axes broadcast against those of `probabilities`.
        decisions: (..., rows), to score in place of `decide(probabilities, costs)`.
        metrics: which of `METRICS` to work out.

    Returns:
        For each metric, an array with the shape of the leading axes.
    """
    wanted = list(metrics)
    members = labels[:, None] == np.arange(probabilities.shape[-1])
    weights = np.ones(len(labels)) if weights is None else weights
    decisions = decide(probabilities, costs) if decisions is None else decisions
    sizes, hits = weights @ members, (weights * (decisions == labels)) @ members
    total = sizes.sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        recall = _mean_of_defined(hits / sizes)
        scores = {
            "accuracy": hits.sum(axis=-1) / total,
            "balanced_accuracy": np.where(np.count_nonzero(sizes, axis=-1) > 1, recall, np.nan),
            "cost": np.vecdot(weights, losses_of(costs, members.shape[1])[labels, decisions])
            / total,
        }
        judged = slice(1, 2) if members.shape[1] == 2 else slice(None)
        if "brier" in wanted:
            errors = np.square(probabilities[..., judged] - members[:, judged]).sum(axis=-1)
            scores["brier"] = np.vecdot(weights, errors) / total
        if set(wanted).intersection(_OF_RANKING):
            codes = range(members.shape[1])[judged]
            by_class = [_ranking(probabilities[..., k], members[:, k], weights) for k in codes]
            means = _mean_of_defined(np.stack(by_class, axis=-1))
            scores |= dict(zip(_OF_RANKING, means, strict=True))
    return {name: np.asarray(scores[name]) for name in wanted}


def metric_for_decisions(losses: Floats) -> str:
    """Their cost where mistakes differ in cost, and otherwise their accuracy."""
    return "cost" if np.ptp(losses[losses > 0]) else "accuracy"


def _mean_of_defined(by_class: Floats) -> Floats:
    return np.asarray(np.nansum(by_class, axis=-1) / np.isfinite(by_class).sum(axis=-1))


def _ranking(scores: Floats, members: NDArray[np.bool_], weights: Floats) -> Floats:
    """AUC and average precision of one class against the rest: (2, ...).

    Each model's rows are sorted once, however many weightings there are.
    """
    axes = max(scores.ndim, weights.ndim)
    scores, weights = np.array(-scores, ndmin=axes), np.array(weights, ndmin=axes, copy=None)
    order = scores.argsort(axis=-1)
    first, last = _ties(np.take_along_axis(scores, order, axis=-1))
    weights = np.take_along_axis(weights, order, axis=-1)
    own = weights * members[order]
    others = weights - own
    own_so_far, others_so_far = own.cumsum(axis=-1), others.cumsum(axis=-1)
    own_as_high = np.take_along_axis(own_so_far, last, axis=-1)
    others_as_high = np.take_along_axis(others_so_far, last, axis=-1)
    others_higher = np.take_along_axis(others_so_far - others, first, axis=-1)

    all_own, all_others = own_so_far[..., -1], others_so_far[..., -1]
    auc = 1 - np.vecdot(own, others_higher + others_as_high) / (2 * all_own * all_others)
    precisions = own_as_high / np.maximum(own_as_high + others_as_high, np.finfo(float).tiny)
    return np.array([auc, np.where(all_others > 0, np.vecdot(own, precisions) / all_own, np.nan)])


def _ties(ordered: Floats) -> tuple[Codes, Codes]:
    """For each sorted value, the first and the last position that hold the same value."""
    positions = np.arange(ordered.shape[-1])
    starts = np.diff(ordered, axis=-1, prepend=np.nan) != 0
    first = np.maximum.accumulate(starts * positions, axis=-1)
    ends = np.where(np.roll(starts, -1, axis=-1), positions, len(positions))
    return first, np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1]
