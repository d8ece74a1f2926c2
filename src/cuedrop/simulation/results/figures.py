"""A simulation's learning curves and gains, as figures."""

from collections.abc import Sequence
from itertools import product
from math import ceil, nan
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cuedrop.cues import Codes
from cuedrop.evaluation import METRICS, Estimate
from cuedrop.evaluation.intervals import half_width
from cuedrop.reports.figures import (
    GREY,
    INK,
    PAGE,
    PALETTE,
    add_legend,
    drawing,
    legend_of,
    shortened,
    side_by_side,
)
from cuedrop.simulation.arms import RANDOM, Arm
from cuedrop.simulation.results.summary import Comparison, gain_of
from cuedrop.simulation.running.grid import Grid

_DASHES = ("solid", "dashed", "dashdot", "dotted")
_ARMS_A_PANEL = 4
_PANEL_HEIGHTS = {1: 4.2, 2: 2.9, 3: 2.4}  # In inches, by how many stand across a page.
_FEWEST_FOR_BANDS = 5  # Those of fewer repeats would fill the chart.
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


def curves_figure(comparison: Comparison, width: float) -> Figure:
    """A panel a table: the mean score against labels. Many arms are spread over several panels."""
    grid, styles = comparison.grid, arm_styles(comparison)
    references = [grid.baseline, *_rivals(grid, grid.arms)]
    others = [arm for arm in grid.arms if arm not in references]
    size = ceil(len(others) / ceil(len(others) / _ARMS_A_PANEL)) if others else 1
    groups = [others[first : first + size] for first in range(0, len(others), size)] or [[]]
    panels = list(product(comparison.tables, groups))
    if width < PAGE:
        across = 1
    elif len(groups) == 1:
        across = min(len(panels), 3 if len(panels) > 6 else 2)
    else:
        across = 3 if len(groups) % 3 == 0 else 2
    down, firsts = ceil(len(panels) / across), dict[str, Axes]()
    # Where each column of panels holds the same arms, one legend at its foot is enough.
    legends = 0 if len(groups) == 1 else across if across == len(groups) else len(panels)
    panel = _PANEL_HEIGHTS[across if width == PAGE else 2]
    lines = ceil(legends / across) * (size + 2) or (len(grid.arms) if width < PAGE else 0)
    with drawing(width, 0.5 + down * panel + 0.2 * lines) as figure:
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
                axes.legend(*legend_of(axes), **below)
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
    _draw_constant(axes, one_table, labels)
    axes.set(title=shortened(table), xlabel="labels asked for")
    axes.grid(axis="y")
    axes.margins(x=0.01, y=0.1)
    if bands and one_table.grid.repeats >= _FEWEST_FOR_BANDS:
        axes.set_ylim(axes.get_ylim())  # the first labels' wide bands would flatten the curves
        for arm, style in styles.items():
            if arm.is_interview_alone:  # Its band never narrows, and would cover the others.
                continue
            mean, half = curves[arm].mean(axis=0), half_width(curves[arm])
            axes.fill_between(
                labels, mean - half, mean + half, color=style["color"], alpha=0.1, lw=0
            )


def _draw_constant(axes: Axes, one_table: Comparison, labels: Codes) -> None:
    """The constant answer to beat. Far from the curves it would flatten them, and is written."""
    name, level = one_table.toughest_constant(one_table.grid.metric)
    low, high = axes.dataLim.intervaly
    is_near = low - (high - low) <= level <= high + (high - low) or low == high
    line = [level if is_near else nan] * len(labels)
    axes.plot(labels, line, ":", color=GREY, label="the best constant answer")
    if not is_near:
        y, side, arrow = (0.02, "bottom", "↓") if level < low else (0.98, "top", "↑")
        said = f"always the {name} class: {level:.1f} {arrow}"
        axes.text(0.99, y, said, transform=axes.transAxes, ha="right", va=side, fontsize=8.5)


def gains_figure(comparison: Comparison, width: float) -> Figure:
    """A row an arm: its gain in ranking and in decisions, and a tick for each of several tables."""
    grid, styles = comparison.grid, arm_styles(comparison)
    arms = [arm for arm in grid.arms if arm is not grid.baseline]
    tables = [comparison.on(table) for table in comparison.tables if len(comparison.tables) > 1]
    down, across = side_by_side(width, len(grid.aspects))
    names = [fill(shortened(arm.name, 50), 50 if down == 1 else 20) for arm in arms]
    line = 0.15 * (1 + max(name.count("\n") + 1 for name in names))
    with drawing(width, down * (1.0 + line * len(arms))) as figure:
        panels = figure.subplots(down, across, sharey=True)
        for axes, (aspect, metric) in zip(panels, grid.aspects.items(), strict=True):
            for row, arm in enumerate(arms):
                each = [one.lead(arm, grid.baseline, metric).mean() for one in tables]
                axes.plot(each, [row] * len(each), "|", color=GREY, markersize=9)
                gain = gain_of(comparison.lead(arm, grid.baseline, metric), metric)
                style = {"color": styles[arm.name]["color"], "fmt": styles[arm.name]["marker"]}
                axes.errorbar([gain.value], [row], xerr=half_widths([gain]), **style)
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.set_yticks(range(len(arms)), names)
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="y")
            axes.spines["left"].set_visible(False)
            axes.set_title(f"{aspect.capitalize()}: {METRICS[metric].title}")
            axes.set(ylim=(len(arms) - 0.5, -0.5), xlabel="loss (−) or gain (+)")
    return figure


def half_widths(means: Sequence[Estimate]) -> list[list[float]]:
    """How far each interval reaches down, and then up."""
    ends = [[mean.low for mean in means], [mean.high for mean in means]]
    return [
        [0 if end is None else abs(end - mean.value) for mean, end in zip(means, side, strict=True)]
        for side in ends
    ]
