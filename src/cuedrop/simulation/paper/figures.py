"""The figures that only `cuedrop paper` draws: the rule's geometry, eq. 1, and its angle."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cuedrop.learning import error_probability
from cuedrop.reports.figures import (
    BLUE,
    GREY,
    INK,
    PALETTE,
    VERMILION,
    add_legend,
    drawing,
    side_by_side,
)
from cuedrop.simulation.paper.replication import PAPERS_ANGLE, Replication
from cuedrop.simulation.results.figures import half_widths

_BREAK_EVEN = 22.5


def geometry_figure(width: float) -> Figure:
    """The paper's Fig. 2: why a row near an axis is at risk, and where the rule fires."""
    down, across = side_by_side(width, 2)
    with drawing(width, 1 + 3.1 * down) as figure:
        boundaries, risks = figure.subplots(down, across)
        _draw_boundaries(boundaries)
        _draw_risks(figure, risks)
    return figure


def _at(angle: float, radius: float) -> tuple[float, float]:
    return radius * np.cos(np.radians(angle)), radius * np.sin(np.radians(angle))


def _draw_boundaries(axes: Axes) -> None:
    for number, angle in enumerate((20, 42), start=1):
        x, y = _at(angle, 1.05)
        axes.fill([0, x, x], [0, y, 0], color=VERMILION, alpha=0.13, linewidth=0)
        axes.plot([0, x], [0, y], color=VERMILION, linestyle="dashed", linewidth=1.2)
        axes.annotate(f"true boundary {number}", (x, y), (3, 3), textcoords="offset points")
    for name, angle, radius in (("x₁: wrong under both", 8, 0.5), ("x₂: wrong under 2", 35, 0.85)):
        axes.plot(*_at(angle, radius), "o", color=INK)
        axes.annotate(name, _at(angle, radius), (7, -3), textcoords="offset points")
    axes.axhline(0, color=BLUE, linewidth=2.2)
    axes.text(0.02, -0.075, "the annotator's boundary: B's median", color=BLUE)
    axes.set(xlim=(0, 1.35), ylim=(-0.12, 0.95), xticks=[], yticks=[], aspect="equal")
    axes.spines["bottom"].set_visible(False)
    axes.set(xlabel="A, distance from its median", ylabel="B, distance from its median")
    axes.set_title("Where rows are mislabelled")


def _draw_risks(figure: Figure, axes: Axes) -> None:
    angles, radii = np.meshgrid(np.linspace(0, np.pi / 2, 91), [0.001, 1])
    a, b = radii * np.cos(angles), radii * np.sin(angles)
    shades = axes.contourf(a, b, error_probability(a, b), np.linspace(0, 0.5, 11), cmap="Blues")
    figure.colorbar(shades, label="risk, by eq. 1", shrink=0.8)
    for angle in (PAPERS_ANGLE, 90 - PAPERS_ANGLE):
        x, y = _at(angle, 1)
        axes.plot([0, x], [0, y], color=INK, linestyle="dashed", linewidth=1.2)
    axes.text(*_at(PAPERS_ANGLE, 1.02), f"{PAPERS_ANGLE:g}°")
    for text, angle, colour in (
        ("hide B", 7, "white"),
        ("show both", 45, INK),
        ("hide A", 83, "white"),
    ):
        centred = {"ha": "center", "va": "center", "rotation": angle, "weight": "bold"}
        axes.text(*_at(angle, 0.75), text, centred, color=colour)
    axes.set(xlim=(0, 1.05), ylim=(0, 1.05), xticks=[], yticks=[], aspect="equal")
    axes.set(xlabel="A, distance from its median", ylabel="B, distance from its median")
    axes.set_title("Where the rule hides")


def equation_figure(replication: Replication, width: float) -> Figure:
    """Eq. 1 against a Monte Carlo, and the error that is left after hiding."""
    rates = replication.error_rates
    angles = [rate.angle for rate in rates]
    with drawing(width, 3.4) as figure:
        axes = figure.subplots()
        axes.plot(angles, [rate.equation for rate in rates], color=INK, label="eq. 1")
        shown, hidden = [r.both_shown for r in rates], [r.nearer_hidden for r in rates]
        axes.plot(angles, shown, "o", color=BLUE, label="Monte Carlo, both shown")
        axes.plot(angles, hidden, "s:", color=VERMILION, label="Monte Carlo, nearer one hidden")
        _mark_angle(axes, _BREAK_EVEN, f"break-even \n{_BREAK_EVEN}° ", "right")
        _mark_angle(axes, PAPERS_ANGLE, f" the paper's\n {PAPERS_ANGLE:g}°", "left")
        axes.set(xlabel="angle from the nearer axis (degrees)", ylabel="chance of a wrong label")
        axes.grid(axis="y")
        add_legend(figure, axes)
    return figure


def sweep_figure(replication: Replication, width: float) -> Figure:
    """Drop-out's gain, and how often it fires, as its angle widens."""
    angles = replication.angles
    down, across = side_by_side(width, 2)
    with drawing(width, 1 + 2.6 * down) as figure:
        gain, firing = figure.subplots(down, across, width_ratios=[3, 2][:across])
        for problem, colour, marker in zip(
            replication.results.problems, PALETTE, "osD^", strict=False
        ):
            values = [replication.gain_at(angle, problem.name).value for angle in angles]
            style = {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1}
            gain.plot(angles, values, **style, label=problem.name)
        means = [replication.gain_at(angle) for angle in angles]
        values = [mean.value for mean in means]
        gain.errorbar(angles, values, half_widths(means), color=INK, linewidth=2, label="mean")
        gain.axhline(0, color=GREY, linewidth=0.8)
        gain.set(title="Gain over entropy sampling", ylabel="points")
        add_legend(figure, gain)
        firing.plot(angles, list(map(replication.hiding_share_at, angles)), "o-", color=INK)
        firing.set(title="Queries on which the rule fires", ylabel="%", ylim=(0, 104))
        for axes in (gain, firing):
            axes.axvline(PAPERS_ANGLE, color=GREY, linestyle="dashed", linewidth=0.8)
            axes.set(xlabel="angle (degrees)", xticks=[0, 9, 18, 27, 36, 45])
            axes.grid(axis="y")
    return figure


def _mark_angle(axes: Axes, angle: float, text: str, side: str) -> None:
    axes.axvline(angle, color=GREY, linestyle="dashed", linewidth=0.8)
    axes.text(angle, 0.5, text, ha=side, va="top")
