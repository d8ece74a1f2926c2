"""How a model fares against its rivals, in the words that every page and report uses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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


def lead_of(metric: str, ours: float, theirs: float) -> float:
    """How much better our score is. What rounding errors leave of a tie is no lead.

    >>> lead_of("cost", 0.5, 0.75), lead_of("accuracy", 0.1 + 0.2, 0.3)
    (0.25, 0.0)
    """
    return round(METRICS[metric].direction * (ours - theirs), 9)


def toughest_constant(rivals: Sequence[Rival], metric: str) -> Rival:
    """The constant answer to beat. Against the other, a small gain would look large."""
    constants = [one for one in rivals if one.name in CONSTANTS]
    return max(constants, key=lambda one: METRICS[metric].direction * (one.scores[metric] or 0))


def unbeaten_constant(rivals: Sequence[Rival], metric: str, value: float) -> Rival | None:
    """A constant answer that does as well as a model with this score, if there is one."""
    constant = toughest_constant(rivals, metric)
    return None if lead_of(metric, value, constant.scores[metric] or 0) > 0 else constant


def verdict(
    subject: str,
    scores: Mapping[str, float | None],
    rivals: Sequence[Rival],
    metric: str,
    write: Writer = format_score,
) -> str:
    """A sentence on the decisions, by `metric`, and one on the ranking if `scores` has an AUC."""

    def against(these: Sequence[Rival], metric: str) -> Iterator[str]:
        ours = scores[metric]
        assert ours is not None
        own = f"{METRICS[metric].title} {write(metric, ours)} against "
        for rival in these:
            theirs, lead = rival.scores[metric], rival.differences[metric]
            assert theirs is not None
            assert lead is not None
            figures = own * (rival is these[0]) + write(metric, theirs)
            yield f"{standing(lead, metric)} {rival.title} ({figures})"

    met = [toughest_constant(rivals, metric), *(one for one in rivals if one.name in MODELS)]
    said = f"{subject} {listed(against(met, metric))}."
    if scores.get("roc_auc") is None:
        return said
    rankers = [replace(one, title=MODELS.get(one.name, "guessing")) for one in met]
    return f"{said} At ranking the rows, it {listed(against(rankers, 'roc_auc'))}."


def standing(difference: Estimate, metric: str) -> str:
    """
    >>> standing(Estimate(-2, -3, -1), "cost"), standing(Estimate(2, -1, 5), "accuracy")
    ('beats', 'does not clearly beat')
    """
    if difference.sign:
        return "beats" if difference.sign == METRICS[metric].direction else "is worse than"
    return "does not clearly beat" if lead_of(metric, difference.value, 0) > 0 else "does not beat"
