"""A simulation's learning curves and gains, as figures."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cuedrop.evaluation import Estimate, half_width
from cuedrop.reports.figures import GREY, INK, PALETTE, drawing
from cuedrop.simulation.arms import RANDOM
from cuedrop.simulation.results.summary import Comparison
from cuedrop.simulation.running.repeat import Run

WIDTH = 9.5
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_MARKERS = "osD^v"


def arm_styles(comparison: Comparison) -> dict[str, dict[str, Any]]:
    """Each arm's colour, dashes and marker. The two references are drawn without colour."""
    styles: dict[str, dict[str, Any]] = {}
    coloured = 0
    for arm in comparison.grid.arms:
        if arm is comparison.baseline:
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
    """A panel a table: mean accuracy against labels, with 95% bands."""
    styles, count = arm_styles(comparison), len(comparison.tables)
    across = count if count < 3 else 2 if count < 7 else 3
    down = ceil(count / across)
    with drawing(WIDTH, 0.5 + down * (4.2, 2.9, 2.2)[across - 1]) as figure:
        for number, table in enumerate(comparison.tables):
            axes = figure.add_subplot(down, across, number + 1)
            for arm in comparison.grid.arms:
                _draw_curve(axes, comparison.runs_of(arm, table), arm.name, styles[arm.name])
            axes.set_title(shortened(table))
            axes.grid(axis="y")
            axes.margins(x=0.01)
            if number % across == 0:
                axes.set_ylabel("accuracy (%)")
            if number >= count - across:
                axes.set_xlabel("labels asked for")
        add_legend(figure, axes)
    return figure


def _draw_curve(axes: Axes, runs: list[Run], name: str, style: dict[str, Any]) -> None:
    labels, accuracy = runs[0].labels, np.array([run.scores[0] for run in runs])
    mean = accuracy.mean(axis=0)
    style = style | {"marker": style["marker"] if len(labels) <= 20 else ""}
    axes.plot(labels, mean, **style, label=name, linewidth=1.4, markersize=4)
    if len(accuracy) > 1:
        half = half_width(accuracy)
        low, high = np.clip([mean - half, mean + half], 0, 100)
        axes.fill_between(labels, low, high, color=style["color"], alpha=0.13, linewidth=0)


def gains_figure(comparison: Comparison) -> Figure:
    """Each arm's gain on each table, with its paired 95% interval."""
    scores = comparison.scores()
    tables = list(dict.fromkeys(score.table for score in scores))
    styles = arm_styles(comparison)
    del styles[comparison.baseline.name]
    with drawing(WIDTH, 1.1 + len(tables) * (0.2 + 0.13 * len(styles))) as figure:
        axes = figure.subplots()
        for position, (name, style) in enumerate(styles.items()):
            gains = [score.gain for score in scores if score.arm == name]
            heights = np.arange(len(tables)) + 0.8 * ((position + 1) / (len(styles) + 1) - 0.5)
            axes.errorbar(
                [gain.value for gain in gains],
                heights,
                xerr=half_widths(gains),
                color=style["color"],
                fmt=style["marker"],
                label=name,
                markersize=5,
            )
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set_yticks(range(len(tables)), map(shortened, tables))
        axes.set_yticks(np.arange(1, len(tables)) - 0.5, minor=True)
        axes.tick_params(axis="y", which="both", length=0)
        axes.grid(axis="y", which="minor")
        axes.spines["left"].set_visible(False)
        axes.set(ylim=(len(tables) - 0.5, -0.5), xlabel="gain over entropy sampling (points)")
        add_legend(figure, axes)
    return figure


def half_widths(means: Sequence[Estimate]) -> list[float]:
    return [0.0 if mean.high is None else mean.high - mean.value for mean in means]


def add_legend(figure: Figure, axes: Axes) -> None:
    handles, names = axes.get_legend_handles_labels()
    names = [shortened(name, 60) for name in names]
    longest = max(map(len, names), default=0)
    figure.legend(handles, names, loc="outside upper center", ncols=min(4, 135 // (longest + 7)))


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
