"""A simulation's report, and the files that go with it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.evaluation import METRICS
from cuedrop.reports import figure_bytes, picture, render, write_file
from cuedrop.reports.figures import PAGE, Chart
from cuedrop.simulation.results.figures import arm_styles, curves_figure, gains_figure
from cuedrop.simulation.results.summary import Comparison
from cuedrop.tables import write_table

# An earlier report's figures are removed, but no other file that the user keeps beside them.
_OWN_FIGURE = re.compile(r"((curves|gains)(-\d+-[a-z0-9-]*)?|geometry|equation|angles)\.(png|svg)")


@dataclass(frozen=True)
class Report:
    comparisons: Sequence[Comparison]
    """One for each annotator."""
    frames: Mapping[str, pl.DataFrame]
    context: Mapping[str, object]
    """What the templates read."""

    def save(
        self,
        folder: Path,
        document: dict[str, Any],
        template: str = "simulation.html",
        more_charts: Mapping[str, Chart] | None = None,
        **more_context: object,
    ) -> Path:
        """Write everything into `folder`, the numbers first, and give the page's path."""
        for part, frame in self.frames.items():
            write_table(frame, folder / f"{part}.csv")
        write_file(folder / "summary.json", json.dumps(document, indent=2) + "\n")
        for old in folder.glob("figures/*"):
            if _OWN_FIGURE.fullmatch(old.name):
                old.unlink()
        charts, svgs = {**self._charts(), **(more_charts or {})}, {}
        for name, chart in charts.items():
            figure = chart(PAGE)
            svgs[name] = figure_bytes(figure, "svg")
            write_file(folder / "figures" / f"{name}.svg", svgs[name])
            write_file(folder / "figures" / f"{name}.png", figure_bytes(figure, "png"))
        write_file(folder / "report.html", self._render(template, charts, svgs, **more_context))
        return folder / "report.html"

    def fragment(self) -> str:
        """The verdict, the curves and the summary, for a notebook's cell."""
        return self._render("simulation_notebook.html", self._charts(), {})

    def _charts(self) -> dict[str, Chart]:
        charts: dict[str, Chart] = {}
        for one in self.comparisons:
            charts[self._stem("curves", one.annotator)] = partial(curves_figure, one)
            if len(one.grid.arms) > 1:
                charts[self._stem("gains", one.annotator)] = partial(gains_figure, one)
        return charts

    def _stem(self, kind: str, annotator: str | None) -> str:
        """A figure's file name, which tells several annotators apart."""
        annotators = [comparison.annotator for comparison in self.comparisons]
        if annotator is None or len(annotators) == 1:
            return kind
        words = "-".join(re.findall(r"[a-z0-9]+", annotator.lower()))[:40]
        return f"{kind}-{annotators.index(annotator) + 1}-{words}"

    def _render(
        self, template: str, charts: Mapping[str, Chart], svgs: Mapping[str, bytes], **more: object
    ) -> str:
        def image(kind: str, description: str, annotator: str | None = None) -> str:
            stem = self._stem(kind, annotator)
            return picture(charts[stem], description, svgs.get(stem))

        styles = arm_styles(self.comparisons[0])
        return render(
            "cuedrop.simulation",
            template,
            image=image,
            metrics=METRICS,
            colours={name: style["color"] for name, style in styles.items()},
            hidden=_hidden_shares(self.frames["hidden"]),
            **self.context,
            **more,
        )


def _hidden_shares(hidden: pl.DataFrame) -> dict[tuple[str, ...], list[tuple[str, list[float]]]]:
    """For each annotator and table: each attribute's share for every arm that hides."""
    hiding = hidden.filter(pl.col("hiding") != "none")
    shares = (
        hiding.group_by("annotator", "table", "attribute", maintain_order=True)
        .agg("hidden")
        .sort(pl.col("hidden").list.sum(), descending=True, maintain_order=True)
    )
    groups = shares.partition_by("annotator", "table", as_dict=True, include_key=False)
    return {key: group.rows() for key, group in groups.items()}
