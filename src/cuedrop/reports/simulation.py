"""A simulation's report, and the files that go with it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from cuedrop.reports.page import figure_bytes, inline_svg, render
from cuedrop.reports.simulation_figures import arm_styles, curves_figure, gains_figure
from cuedrop.simulation import Results
from cuedrop.tables import replacing, write_table


def save_simulation(results: Results, folder: Path) -> Path:
    """Write everything into `folder`, and give the report's path."""
    return save_report(results, folder, "simulation.html", results.to_dict(), {})


def save_report(
    results: Results,
    folder: Path,
    template: str,
    document: dict[str, Any],
    more_figures: Mapping[str, Figure],
    **more_context: object,
) -> Path:
    """Write a report that is, or extends, a simulation's. The numbers are written first."""
    for part in ("summary", "curves", "hidden"):
        write_table(results.to_polars(part), folder / f"{part}.csv")
    _write(folder / "summary.json", json.dumps(document, indent=2).encode() + b"\n")
    svgs = {}
    for name, figure in {**_figures(results), **more_figures}.items():
        svgs[name] = figure_bytes(figure, "svg")
        _write(folder / "figures" / f"{name}.svg", svgs[name])
        _write(folder / "figures" / f"{name}.png", figure_bytes(figure, "png"))
    report = folder / "report.html"
    _write(report, render(template, **_context(results, svgs), **more_context).encode())
    return report


def notebook_html(results: Results) -> str:
    """The verdict, the curves and the summary, for a notebook's cell."""
    curves = {
        _stem(results, "curves", who): curves_figure(results, who) for who in results.annotators
    }
    return render("simulation_notebook.html", **_context(results, curves))


def _figures(results: Results) -> dict[str, Figure]:
    figures = {}
    for annotator in results.annotators:
        figures[_stem(results, "curves", annotator)] = curves_figure(results, annotator)
        if len(results.arms) > 1:
            figures[_stem(results, "gains", annotator)] = gains_figure(results, annotator)
    return figures


def _stem(results: Results, kind: str, annotator: str | None) -> str:
    """A figure's file name, which tells several annotators apart."""
    if annotator is None or len(results.annotators) == 1:
        return kind
    words = "-".join(re.findall(r"[a-z0-9]+", annotator.lower()))[:40]
    return f"{kind}-{results.annotators.index(annotator) + 1}-{words}"


def _context(results: Results, figures: Mapping[str, Figure | bytes]) -> dict[str, object]:
    def image(kind: str, description: str, annotator: str | None = None) -> str:
        return inline_svg(figures[_stem(results, kind, annotator)], description)

    return {
        "results": results,
        "settings": results.settings,
        "image": image,
        "colours": {name: style["color"] for name, style in arm_styles(results).items()},
        "hidden": _hidden_shares(results),
    }


def _hidden_shares(results: Results) -> dict[tuple[str, ...], list[tuple[str, list[float]]]]:
    """For each annotator and table: each attribute's share for every arm that hides."""
    hiding = results.to_polars("hidden").filter(pl.col("hiding") != "none")
    shares = (
        hiding.group_by("annotator", "table", "attribute", maintain_order=True)
        .agg("hidden")
        .sort(pl.col("hidden").list.sum(), descending=True, maintain_order=True)
    )
    groups = shares.partition_by("annotator", "table", as_dict=True, include_key=False)
    return {key: group.rows() for key, group in groups.items()}


def _write(path: Path, contents: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(contents)
