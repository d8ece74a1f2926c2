"""How a model fares against its rivals, in the words that every page and report uses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from cuedrop.evaluation.intervals import Estimate
from cuedrop.evaluation.metrics import METRICS
from cuedrop.evaluation.rivals import CONSTANTS, MODELS, Rival
from cuedrop.sentences import listed

Writer = Callable[[str, float], str]


def format_score(metric: str, value: Estimate | float) -> str:
    """
    >>> format_score("accuracy", 0.915), format_score("roc_auc", 0.8)
    ('91.5%', '0.800')
    """
    return format(value, ".1%" if metric.endswith("accuracy") else ".3f")


def toughest_constant(rivals: Sequence[Rival], metric: str) -> Rival:
    """The constant answer to beat. Against the other, a small gain would look large."""
    constants = [one for one in rivals if one.name in CONSTANTS]
    return max(constants, key=lambda one: METRICS[metric].direction * (one.scores[metric] or 0))


def unbeaten_constant(rivals: Sequence[Rival], metric: str, value: float) -> Rival | None:
    """A constant answer that does as well as a model with this score, if there is one."""
    constant = toughest_constant(rivals, metric)
    lead = METRICS[metric].direction * (value - (constant.scores[metric] or 0))
    return None if lead > 1e-9 else constant


def verdict(
    subject: str,
    scores: Mapping[str, float | None],
    rivals: Sequence[Rival],
    metric: str,
    write: Writer = format_score,
) -> str:
    """A sentence on the decisions, by `metric`, and one on the ranking if `scores` has an AUC."""

    def against(rival: Rival, metric: str) -> str:
        ours, theirs, lead = scores[metric], rival.scores[metric], rival.differences[metric]
        assert ours is not None
        assert theirs is not None
        assert lead is not None
        figures = f"{METRICS[metric].title} {write(metric, ours)} against {write(metric, theirs)}"
        return f"{standing(lead, metric)} {rival.title} ({figures})"

    met = [toughest_constant(rivals, metric), *(one for one in rivals if one.name in MODELS)]
    said = f"{subject} {listed(against(one, metric) for one in met)}."
    if scores.get("roc_auc") is None:
        return said
    rankers = [replace(one, title=MODELS.get(one.name, "guessing")) for one in met]
    return f"{said} At ranking the rows, it {listed(against(one, 'roc_auc') for one in rankers)}."


def standing(difference: Estimate, metric: str) -> str:
    """
    >>> standing(Estimate(-2, -3, -1), "cost"), standing(Estimate(2, -1, 5), "accuracy")
    ('beats', 'does not clearly beat')
    """
    better = METRICS[metric].direction
    if difference.sign:
        return "beats" if difference.sign == better else "is worse than"
    return "does not clearly beat" if difference.value * better > 1e-9 else "does not beat"
