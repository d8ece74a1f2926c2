"""A trial's report, as one page."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from cuedrop.evaluation import METRICS
from cuedrop.evaluation.rivals import MODELS, Rival
from cuedrop.evaluation.verdict import toughest_constant
from cuedrop.reports import PALETTE, drawing, picture, render
from cuedrop.reports.figures import GREY, INK, add_legend
from cuedrop.simulation.glossary import explain
from cuedrop.trials.arms import LONGEST_SECONDS, ArmResult
from cuedrop.trials.comparison import HALVES, JUDGED_AT, REWEIGHTINGS, counts_at
from cuedrop.trials.plan import Plan
from cuedrop.trials.wording import Scale, level_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "osD^vP"
_RIVAL_STYLES = {"interview_alone": (INK, "--"), "outcomes_alone": (INK, "-.")}


def report_html(
    plan: Plan, arms: Sequence[ArmResult], rivals: Sequence[Rival], **page: object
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
        curves=arms and picture(partial(_curves, arms, rivals, scale), description),
        names=explain(
            policies=[arm.hiding for arm in plan.arms], samplers=[arm.sampler for arm in plan.arms]
        ),
        halves=HALVES,
        reweightings=REWEIGHTINGS,
        longest_seconds=LONGEST_SECONDS,
        **page,
    )


def _curves(
    arms: Sequence[ArmResult], rivals: Sequence[Rival], scale: Scale, width: float
) -> "Figure":
    with drawing(width, 4.2) as figure:
        axes = figure.subplots()
        for arm, colour, marker in zip(arms, PALETTE, _MARKERS, strict=False):
            counts = [point.answers for point in arm.curve]
            scores = [point.score * scale.factor for point in arm.curve]
            judged = [counts.index(count) for count in counts_at(JUDGED_AT, arm.answers)]
            axes.plot(counts, scores, color=colour, marker=marker, markevery=judged, label=arm.name)
        models = [one for one in rivals if one.name in MODELS]
        for rival in [*models, toughest_constant(rivals, scale.score)]:
            level = (rival.scores[scale.score] or 0) * scale.factor
            colour, dashes = _RIVAL_STYLES.get(rival.name, (GREY, ":"))
            axes.axhline(level, color=colour, linestyle=dashes, label=rival.title)
        axes.set(xlabel="answers in the arm", ylabel=scale.title)
        axes.grid(axis="y")
        add_legend(figure, axes)
    return figure
