"""A trial's numbers in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cuedrop.evaluation import METRICS, Estimate
from cuedrop.evaluation.rivals import Rival
from cuedrop.trials.arms import ArmResult
from cuedrop.trials.comparison import Comparison
from cuedrop.trials.plan import Arm, Plan


@dataclass(frozen=True)
class Scale:
    """How a score is written: shares in points, and losses as they are.

    >>> Scale("roc_auc").signed(0.031), Scale("brier").signed(-0.031)
    ('+3.1', '-0.031')
    """

    score: str

    @property
    def title(self) -> str:
        return METRICS[self.score].title

    @property
    def factor(self) -> int:
        return 100 if METRICS[self.score].higher_is_better else 1

    @property
    def unit(self) -> str:
        return f"points of {self.title}" if self.factor > 1 else f"in {self.title}"

    def plain(self, value: float, sign: str = "") -> str:
        return f"{value * self.factor:{sign}z,.{1 if self.factor > 1 else 3}f}"

    def signed(self, value: float) -> str:
        return self.plain(value, "+")

    def interval(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return "none"
        return f"{self.signed(estimate.low)} to {self.signed(estimate.high)}"


def level_of(plan: Plan) -> str:
    return f"{100 * plan.level:.3g}%"


def write_score(metric: str, value: float) -> str:
    return Scale(metric).plain(value)


def arm_sentences(
    plan: Plan,
    place: int,
    comparison: Comparison,
    arms: Sequence[ArmResult],
    unbeaten: Rival | None,
    *,
    decides: bool,
) -> str:
    """A later arm against the first. `unbeaten` is a constant answer that does as well as it.

    An arm `decides` if its final model's decisions are better than a constant answer's.
    """
    control, arm = plan.arms[0], plan.arms[place]
    scale, difference = Scale(plan.score), comparison.difference
    part = _changed_part(control, arm, hid=arms[place].masked > 0)
    change = part or f"changing from “{control.name}” to “{arm.name}”"
    which = f"the arm “{arm.name}”"
    if part and len(plan.arms) > 2:
        change, which = f"{part} in {which}", "that arm"
    finding = f"{change[0].upper()}{change[1:]} {comparison.verdict}"
    if comparison.verdict == "helped" and not decides:
        finding = (
            f"{change[0].upper()}{change[1:]} improved the {scale.title}, but the model's final "
            "decisions are no better than a constant answer"
        )
    elif comparison.verdict == "unclear":
        finding = f"It cannot be told whether {change} helped or hurt"
    interval = f"{level_of(plan)} interval {scale.interval(difference)}"
    if difference.low is None:
        interval = "an arm has too few answers for an interval"
    size, side = scale.plain(abs(difference.value)), "below" if difference.value < 0 else "above"
    figures = f"{size} {scale.unit} {side} the arm “{control.name}” ({interval})."
    said = f"{finding}: {which} scored {figures}"
    if unbeaten is None:
        return said
    ours, theirs = map(scale.plain, (arms[place].score, unbeaten.scores[plan.score] or 0))
    useless = f"The arm “{arm.name}” did no better than {unbeaten.title}"
    is_ahead = difference.sign == METRICS[plan.score].direction
    then = f"So it means little that it scored {figures}" if is_ahead else said
    return f"{useless} ({scale.title} {ours} against {theirs}). {then}"


def left_untried(plan: Plan, arms: Sequence[ArmResult]) -> Iterator[str]:
    """What an arm was meant to try, and never came to."""
    for planned, arm in zip(plan.arms, arms, strict=True):
        if planned.hiding != "none" and not arm.masked:
            yield (
                f"No answer in the arm “{arm.name}” was given with anything hidden, so its score "
                "says nothing about hiding."
            )
        if planned.uses_statements and not arm.statements:
            yield (
                f"Nobody in the arm “{arm.name}” named a cue before their first answer, so the "
                "trial says nothing about the statements."
            )


def _changed_part(control: Arm, arm: Arm, *, hid: bool) -> str | None:
    """What the arm does differently, if the arms differ in nothing else."""
    if control.uses_statements != arm.uses_statements:
        if control.strategy == arm.strategy:
            return f"{'using' if arm.uses_statements else 'ignoring'} the statements"
    elif hid and control.hiding == "none" != arm.hiding and control.sampler == arm.sampler:
        return "hiding" + f" with the {arm.model} model" * (arm.model != control.model)
    return None
