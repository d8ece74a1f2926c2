"""A trial's numbers in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cuedrop.evaluation import METRICS, Estimate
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


def verdict_sentence(plan: Plan, arm: Arm, comparison: Comparison) -> str:
    control, scale, difference = plan.arms[0], Scale(plan.score), comparison.difference
    change = _change(control, arm)
    finding = f"{change[0].upper()}{change[1:]} {comparison.verdict}"
    if comparison.verdict == "unclear":
        finding = f"It cannot be told whether {change} helped or hurt"
    interval = f"{level_of(plan)} interval {scale.interval(difference)}"
    if difference.low is None:
        interval = "an arm has too few answers for an interval"
    return (
        f"{finding}: the arm “{arm.name}” scored {scale.plain(abs(difference.value))} {scale.unit} "
        f"{'below' if difference.value < 0 else 'above'} the arm “{control.name}” ({interval})."
    )


def interview_sentences(
    plan: Plan, arms: Sequence[ArmResult], interview: float | None
) -> Iterator[str]:
    for planned, arm in zip(plan.arms, arms, strict=True):
        if planned.uses_statements and not arm.statements:
            yield (
                f"Nobody in the arm “{arm.name}” named a cue before their first answer, so the "
                "trial says nothing about the statements."
            )
    if interview is not None:
        scale, sign = Scale(plan.score), 1 if METRICS[plan.score].higher_is_better else -1
        best = max(arms, key=lambda arm: sign * arm.score)
        yield (
            f"The interview alone, with equal weights and no answers, scored "
            f"{scale.plain(interview)} in {scale.title}, against {scale.plain(best.score)} for the "
            f"best arm, “{best.name}”."
        )


def _change(control: Arm, arm: Arm) -> str:
    """It is named after one part only if the arms differ in no other."""
    if control.uses_statements != arm.uses_statements:
        if control.strategy == arm.strategy:
            return "using the statements" if arm.uses_statements else "ignoring the statements"
    elif control.hiding == "none" != arm.hiding and control.sampler == arm.sampler:
        return "hiding"
    return f"changing from “{control.name}” to “{arm.name}”"
