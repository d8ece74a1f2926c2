"""What the model is measured against, and the sentences that say how it fares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cuedrop.evaluation import METRICS, Estimate
from cuedrop.evaluation.scorecard import Scorecard
from cuedrop.sentences import listed

# The rivals that rank the rows, and do not just give one class.
RANKERS = {"outcomes_alone": "the outcomes alone", "interview_alone": "the interview alone"}
_FEW_ROWS = 30
_FEW_OF_A_CLASS = 10


@dataclass(frozen=True)
class Rival:
    """A way to decide that needs no answers: `commonest`, `cheapest`, or one of `RANKERS`."""

    name: str
    title: str
    scores: Mapping[str, float | None]
    differences: Mapping[str, Estimate | None]
    """The model's score minus this rival's, on the same rows: for its decisions, and its AUC."""


def format_score(metric: str, value: Estimate | float) -> str:
    """
    >>> format_score("accuracy", 0.915), format_score("roc_auc", 0.8)
    ('91.5%', '0.800')
    """
    return format(value, ".1%" if metric.endswith("accuracy") else ".3f")


def verdict(card: Scorecard, metric: str, rivals: Sequence[Rival]) -> str:
    """A sentence on the decisions, one on the ranking, and a warning if the rows are few."""
    rows = f"{card.rows:,} held-out row{'s' * (card.rows != 1)}"
    decisions = [_against(card, metric, rival, rival.title) for rival in rivals]
    sentences = [f"On {rows}, the model {listed(decisions)}."]
    if card.scores["roc_auc"] is not None:
        rankers = [(rivals[0], "guessing")]
        rankers += [(one, RANKERS[one.name]) for one in rivals if one.name in RANKERS]
        rankings = [_against(card, "roc_auc", *ranker) for ranker in rankers]
        sentences.append(f"At ranking the rows, it {listed(rankings)}.")
    if card.rows < _FEW_ROWS or min(one.rows for one in card.classes) < _FEW_OF_A_CLASS:
        which = "So few rows" if card.rows < _FEW_ROWS else "So few rows of the rarest class"
        sentences.append(f"{which} say little: add the outcomes of more random rows.")
    return " ".join(sentences)


def _against(card: Scorecard, metric: str, rival: Rival, title: str) -> str:
    ours, theirs, difference = card.scores[metric], rival.scores[metric], rival.differences[metric]
    assert ours is not None
    assert theirs is not None
    assert difference is not None
    better = 1 if METRICS[metric].higher_is_better else -1
    if difference.sign:
        verb = "beats" if difference.sign == better else "is worse than"
    else:
        verb = "does not clearly beat" if difference.value * better > 0 else "does not beat"
    figures = f"{format_score(metric, ours.value)} against {format_score(metric, theirs)}"
    return f"{verb} {title} ({METRICS[metric].title} {figures})"
