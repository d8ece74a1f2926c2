"""A trial's report, as one page."""

from typing import TYPE_CHECKING

from cuedrop.evaluation import METRICS
from cuedrop.reports import PALETTE, drawing, inline_svg, render
from cuedrop.reports.figures import GREY
from cuedrop.trials.arms import LONGEST_SECONDS
from cuedrop.trials.comparison import HALVES, JUDGED_AT, REWEIGHTINGS, counts_at
from cuedrop.trials.wording import Scale, level_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cuedrop.trials.result import TrialResult

_MARKERS = "osD^vP"


def report_html(result: "TrialResult") -> str:
    scale = Scale(result.plan.score)
    description = f"Each arm's {scale.title} on the held-out rows, as its answers came in"
    return render(
        "cuedrop.trials",
        "trial.html",
        result=result,
        plan=result.plan,
        scale=scale,
        metric=METRICS[result.plan.score],
        level=level_of(result.plan),
        curves=result.arms and inline_svg(_curves(result, scale), description),
        halves=HALVES,
        reweightings=REWEIGHTINGS,
        longest_seconds=LONGEST_SECONDS,
    )


def _curves(result: "TrialResult", scale: Scale) -> "Figure":
    with drawing(9.5, 4) as figure:
        axes = figure.subplots()
        for arm, colour, marker in zip(result.arms, PALETTE, _MARKERS, strict=False):
            counts = [point.answers for point in arm.curve]
            scores = [point.score * scale.factor for point in arm.curve]
            judged = [counts.index(count) for count in counts_at(JUDGED_AT, arm.answers)]
            axes.plot(counts, scores, color=colour, marker=marker, markevery=judged, label=arm.name)
        if result.commonest is not None:
            rival = result.commonest * scale.factor
            axes.axhline(rival, color=GREY, linestyle=":", label="always the commonest class")
        axes.set(xlabel="answers in the arm", ylabel=scale.title)
        axes.grid(axis="y")
        figure.legend(loc="outside upper left", ncols=4)
    return figure
