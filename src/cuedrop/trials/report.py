"""A trial's report, as one page."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cuedrop.evaluation import METRICS
from cuedrop.reports import PALETTE, drawing, inline_svg, render
from cuedrop.reports.figures import GREY, INK
from cuedrop.trials.arms import LONGEST_SECONDS, ArmResult
from cuedrop.trials.comparison import HALVES, JUDGED_AT, REWEIGHTINGS, counts_at
from cuedrop.trials.plan import Plan
from cuedrop.trials.wording import Scale, level_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "osD^vP"


def report_html(
    plan: Plan,
    arms: Sequence[ArmResult],
    commonest: float | None,
    interview: float | None,
    **page: object,
) -> str:
    scale = Scale(plan.score)
    description = f"Each arm's {scale.title} on the held-out rows, as its answers came in"
    return render(
        "cuedrop.trials",
        "trial.html",
        plan=plan,
        scale=scale,
        metric=METRICS[plan.score],
        level=level_of(plan),
        curves=arms and inline_svg(_curves(arms, commonest, interview, scale), description),
        halves=HALVES,
        reweightings=REWEIGHTINGS,
        longest_seconds=LONGEST_SECONDS,
        **page,
    )


def _curves(
    arms: Sequence[ArmResult], commonest: float | None, interview: float | None, scale: Scale
) -> "Figure":
    with drawing(9.5, 4) as figure:
        axes = figure.subplots()
        for arm, colour, marker in zip(arms, PALETTE, _MARKERS, strict=False):
            counts = [point.answers for point in arm.curve]
            scores = [point.score * scale.factor for point in arm.curve]
            judged = [counts.index(count) for count in counts_at(JUDGED_AT, arm.answers)]
            axes.plot(counts, scores, color=colour, marker=marker, markevery=judged, label=arm.name)
        if interview is not None:
            rival = interview * scale.factor
            axes.axhline(rival, color=INK, linestyle="--", label="the interview alone")
        if commonest is not None:
            rival = commonest * scale.factor
            axes.axhline(rival, color=GREY, linestyle=":", label="always the commonest class")
        axes.set(xlabel="answers in the arm", ylabel=scale.title)
        axes.grid(axis="y")
        figure.legend(loc="outside upper left", ncols=4)
    return figure
