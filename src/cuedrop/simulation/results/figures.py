"""A simulation's learning curves and gains, as figures."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cuedrop.evaluation import METRICS, Estimate, estimate_mean, half_width
from cuedrop.reports.figures import GREY, INK, PALETTE, drawing
from cuedrop.simulation.arms import RANDOM, Arm
from cuedrop.simulation.results.summary import Comparison

WIDTH = 9.5
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_ARMS_A_PANEL = 4
_MARKERS = "osD^v"


def arm_styles(comparison: Comparison) -> dict[str, dict[str, Any]]:
    """Each arm's colour, dashes and marker. The two references are drawn without colour."""
    styles: dict[str, dict[str, Any]] = {}
    coloured = 0
    for arm in comparison.grid.arms:
        if arm is comparison.grid.baseline:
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
    return styles


def curves_figure(comparison: Comparison) -> Figure:
    """A panel a table: the mean score against labels. Many arms are spread over several panels."""
    grid, styles = comparison.grid, arm_styles(comparison)
    others = [arm for arm in grid.arms if arm is not grid.baseline]
    size = ceil(len(others) / ceil(len(others) / _ARMS_A_PANEL)) if others else 1
    groups = [others[first : first + size] for first in range(0, len(others), size)] or [[]]
    panels = list(product(comparison.tables, groups))
    across = min(len(panels), 3 if len(panels) > 6 and len(groups) == 1 else 2)
    down, firsts = ceil(len(panels) / across), dict[str, Axes]()
    height = (4.2, 2.9, 2.2)[across - 1] + 0.2 * (size + 2) * (len(groups) > 1)
    with drawing(WIDTH, 0.5 + down * height) as figure:
        for number, (table, group) in enumerate(panels):
            axes = figure.add_subplot(down, across, number + 1, sharey=firsts.get(table))
            firsts.setdefault(table, axes)
            for arm in [grid.baseline, *group]:
                _draw_curve(axes, comparison.on(table), arm, styles[arm.name])
            rival = comparison.on(table).commonest[grid.metric]
            axes.axhline(rival, color=GREY, linestyle="dotted", label="the commonest class")
            axes.set(title=shortened(table), xlabel="labels asked for")
            axes.grid(axis="y")
            axes.margins(x=0.01)
            if number % across == 0:
                axes.set_ylabel(f"{METRICS[grid.metric].title} (points)")
            if len(groups) > 1:
                axes.legend(*_legend_of(axes), loc="upper left", bbox_to_anchor=(0, -0.2))
        if len(groups) == 1:
            add_legend(figure, axes)
    return figure


def _draw_curve(axes: Axes, one_table: Comparison, arm: Arm, style: dict[str, Any]) -> None:
    [table] = one_table.tables
    labels = one_table.runs_of(arm, table)[0].labels
    curves = one_table.curves(arm, table, one_table.grid.metric)
    mean = curves.mean(axis=0)
    style = style | {"marker": style["marker"] if len(labels) <= 20 else ""}
    axes.plot(labels, mean, **style, label=arm.name, linewidth=1.4, markersize=4)
    if len(curves) > 1:
        half, most = half_width(curves), np.inf if one_table.grid.metric == "cost" else 100
        low, high = np.clip([mean - half, mean + half], 0, max(most, mean.max()))
        axes.fill_between(labels, low, high, color=style["color"], alpha=0.1, linewidth=0)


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
    figure.legend(handles, names, loc="outside upper center", ncols=min(4, 135 // (longest + 7)))


def _legend_of(axes: Axes) -> tuple[list[Any], list[str]]:
    handles, names = axes.get_legend_handles_labels()
    return handles, [shortened(name, 55) for name in names]


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
