"""A simulation's learning curves and gains, as figures."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cuedrop.evaluation import METRICS, Estimate, estimate_mean
from cuedrop.evaluation.intervals import half_width
from cuedrop.reports.figures import GREY, INK, PALETTE, drawing
from cuedrop.simulation.arms import RANDOM, Arm
from cuedrop.simulation.results.summary import Comparison
from cuedrop.simulation.running.grid import Grid

WIDTH = 9.5
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_ARMS_A_PANEL = 4
_MARKERS = "osD^v"


def arm_styles(comparison: Comparison) -> dict[str, dict[str, Any]]:
    """Each arm's colour, dashes and marker. The two references are drawn without colour.

    An interview alone has the colour of the first arm that it is the rival of.
    """
    grid, coloured = comparison.grid, 0
    styles: dict[str, dict[str, Any]] = {}
    rivals = _rivals(grid, grid.arms)
    for arm in (arm for arm in grid.arms if arm not in rivals):
        if arm is grid.baseline:
            styles[arm.name] = {"color": INK, "linestyle": "solid", "marker": "o"}
        elif arm.asks_like(RANDOM):
            styles[arm.name] = {"color": GREY, "linestyle": "dashed", "marker": "x"}
        else:
            lap, position = divmod(coloured, len(PALETTE))
            styles[arm.name] = {
                "color": PALETTE[position],
                "linestyle": _DASHES[lap % len(_DASHES)],
                "marker": _MARKERS[coloured % len(_MARKERS)],
            }
            coloured += 1
    for rival, arm in rivals.items():
        styles[rival.name] = styles[arm.name] | {"linestyle": (0, (6, 3)), "marker": "*"}
    return styles


def _rivals(grid: Grid, arms: Sequence[Arm]) -> dict[Arm, Arm]:
    """Each interview alone that these arms are set against, with the first such arm."""
    rivals: dict[Arm, Arm] = {}
    for arm in arms:
        if arm in grid.interviewing:
            rivals.setdefault(grid.like(arm.interview_alone), arm)
    return rivals


def curves_figure(comparison: Comparison) -> Figure:
    """A panel a table: the mean score against labels. Many arms are spread over several panels."""
    grid, styles = comparison.grid, arm_styles(comparison)
    references = [grid.baseline, *_rivals(grid, grid.arms)]
    others = [arm for arm in grid.arms if arm not in references]
    size = ceil(len(others) / ceil(len(others) / _ARMS_A_PANEL)) if others else 1
    groups = [others[first : first + size] for first in range(0, len(others), size)] or [[]]
    panels = list(product(comparison.tables, groups))
    if len(groups) == 1:
        across = min(len(panels), 3 if len(panels) > 6 else 2)
    else:
        across = 3 if len(groups) % 3 == 0 else 2
    down, firsts = ceil(len(panels) / across), dict[str, Axes]()
    # Where each column of panels holds the same arms, one legend at its foot is enough.
    legends = 0 if len(groups) == 1 else across if across == len(groups) else len(panels)
    height = down * (4.2, 2.9, 2.4)[across - 1] + ceil(legends / across) * 0.2 * (size + 2)
    with drawing(WIDTH, 0.5 + height) as figure:
        for number, (table, group) in enumerate(panels):
            axes = figure.add_subplot(down, across, number + 1, sharey=firsts.get(table))
            firsts.setdefault(table, axes)
            arms = {arm: styles[arm.name] for arm in [grid.baseline, *group, *_rivals(grid, group)]}
            _draw_curves(axes, comparison.on(table), arms, bands=len(groups) == 1)
            if number % across == 0:
                axes.set_ylabel(f"{METRICS[grid.metric].title} (points)")
            if number >= len(panels) - legends:
                below: dict[str, Any] = {
                    "loc": "upper left",
                    "bbox_to_anchor": (-0.05, -0.25),
                    "fontsize": 8,
                }
                axes.legend(*_legend_of(axes), **below)
        if not legends:
            add_legend(figure, axes)
    return figure


def _draw_curves(
    axes: Axes, one_table: Comparison, styles: dict[Arm, dict[str, Any]], *, bands: bool
) -> None:
    [table], metric = one_table.tables, one_table.grid.metric
    labels = one_table.runs_of(one_table.grid.baseline, table)[0].labels
    curves = {arm: one_table.curves(arm, table, metric) for arm in styles}
    for arm, style in styles.items():
        style = style | {"marker": style["marker"] if len(labels) <= 20 else ""}
        axes.plot(labels, curves[arm].mean(axis=0), **style, label=arm.name, linewidth=1.4, ms=4)
    rival = one_table.commonest[metric]
    axes.plot(labels, [rival] * len(labels), ":", color=GREY, label="the commonest class")
    axes.set(title=shortened(table), xlabel="labels asked for")
    axes.grid(axis="y")
    axes.margins(x=0.01, y=0.1)
    if bands and one_table.grid.repeats > 1:
        axes.set_ylim(axes.get_ylim())  # the first labels' wide bands would flatten the curves
        for arm, style in styles.items():
            if arm.is_interview_alone:  # Its band never narrows, and would cover the others.
                continue
            mean, half = curves[arm].mean(axis=0), half_width(curves[arm])
            axes.fill_between(
                labels, mean - half, mean + half, color=style["color"], alpha=0.1, lw=0
            )


def gains_figure(comparison: Comparison) -> Figure:
    """A row an arm: its gain in ranking and in decisions, and a tick for each of several tables."""
    grid, styles = comparison.grid, arm_styles(comparison)
    arms = [arm for arm in grid.arms if arm is not grid.baseline]
    tables = [comparison.on(table) for table in comparison.tables if len(comparison.tables) > 1]
    with drawing(WIDTH, 1.0 + 0.3 * len(arms)) as figure:
        panels = figure.subplots(1, len(grid.aspects), sharey=True)
        for axes, (aspect, metric) in zip(panels, grid.aspects.items(), strict=True):
            for row, arm in enumerate(arms):
                each = [one.lead(arm, grid.baseline, metric).mean() for one in tables]
                axes.plot(each, [row] * len(each), "|", color=GREY, markersize=9)
                gain = estimate_mean(comparison.lead(arm, grid.baseline, metric))
                style = {"color": styles[arm.name]["color"], "fmt": styles[arm.name]["marker"]}
                axes.errorbar([gain.value], [row], xerr=half_widths([gain]), **style)
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.set_yticks(range(len(arms)), [shortened(arm.name, 50) for arm in arms])
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="y")
            axes.spines["left"].set_visible(False)
            axes.set_title(f"{aspect.capitalize()}: {METRICS[metric].title}")
            axes.set(ylim=(len(arms) - 0.5, -0.5), xlabel="loss (−) or gain (+), in points")
    return figure


def half_widths(means: Sequence[Estimate]) -> list[float]:
    return [0.0 if mean.high is None else mean.high - mean.value for mean in means]


def add_legend(figure: Figure, axes: Axes) -> None:
    handles, names = _legend_of(axes)
    longest = max(map(len, names), default=0)
    figure.legend(handles, names, loc="outside upper center", ncols=min(5, 160 // (longest + 7)))


def _legend_of(axes: Axes) -> tuple[list[Any], list[str]]:
    handles, names = axes.get_legend_handles_labels()
    return handles, [shortened(name, 55) for name in names]


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
