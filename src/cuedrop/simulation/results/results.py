"""What `simulate` gives back."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

import polars as pl

from cuedrop import __version__
from cuedrop.errors import CuedropError, unknown_name
from cuedrop.simulation.arms import Arm
from cuedrop.simulation.glossary import explain
from cuedrop.simulation.problem import Problem
from cuedrop.simulation.results.frames import curves_frame, hidden_frame, summary_frame
from cuedrop.simulation.results.summary import Comparison, Score
from cuedrop.simulation.results.verdict import hiding_effects, verdict
from cuedrop.simulation.running.grid import Cell, Grid
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import TEST_SHARE, Run

if TYPE_CHECKING:
    from cuedrop.simulation.results.report import Report

T = TypeVar("T")
Part = Literal["summary", "curves", "hidden"]


class Results:
    """Every run of a simulation, and the figures drawn from them. Scores are in percent."""

    def __init__(self, grid: Grid, runs: Mapping[Cell, Run], *, reused: int = 0) -> None:
        self._grid = grid
        self._runs = runs
        self.reused = reused
        """How many runs came from the checkpoint."""
        self.problems = tuple(grid.problems.values())
        self.annotators = tuple(grid.annotators)
        self.arms = grid.arms
        self.baseline = grid.baseline
        """Entropy sampling with nothing hidden and no base rate, or the known outcomes alone."""
        self.metric = grid.metric
        """The score that `area` and `gain` are of."""
        self._comparisons = [self._compare(annotator, None) for annotator in self.annotators]

    @cached_property
    def verdict(self) -> str:
        """Did hiding help the ranking and the decisions, and do they beat the simple rivals?"""
        return verdict(self._comparisons)

    @cached_property
    def summary(self) -> tuple[Score, ...]:
        """A score for each annotator, table and arm; several tables are also averaged."""
        return tuple(score for comparison in self._comparisons for score in comparison.scores())

    def score(self, arm: str, *, annotator: str | None = None, table: str | None = None) -> Score:
        """How the arm of this name did: on one table, or by default on all of them."""
        if annotator is None and len(self.annotators) > 1:
            raise CuedropError(f"Say which annotator: {', '.join(self.annotators)}.")
        named = _pick("arm", arm, {one.name: one for one in self.arms})
        return self._compare(annotator or self.annotators[0], table).score(named)

    @property
    def has_reveals(self) -> bool:
        """Whether any annotator ever asked to see more."""
        return any(score.revealed for score in self.summary)

    def to_polars(self, part: Part = "summary") -> pl.DataFrame:
        """The summary, every point of every curve, or how often each attribute was hidden."""
        frames: dict[str, Callable[[], pl.DataFrame]] = {
            "summary": lambda: summary_frame(self._grid, self.summary),
            "curves": lambda: curves_frame(self._grid, self._runs),
            "hidden": lambda: hidden_frame(self._grid, self._runs),
        }
        return _pick("part", part, frames)()

    def to_pandas(self, part: Part = "summary") -> Any:
        """Like `to_polars`."""
        try:
            import pandas
        except ImportError:
            raise CuedropError("Install pandas, or use to_polars().") from None
        columns = self.to_polars(part).get_columns()
        return pandas.DataFrame({column.name: column.to_numpy() for column in columns})

    @property
    def settings(self) -> dict[str, Any]:
        """What was run, as plain JSON values."""
        plan = self._grid.plan
        return {
            "tables": [_describe(problem) for problem in self.problems],
            "annotators": list(self.annotators),
            "arms": [
                {"name": arm.name, **arm.parts, "model": _model_name(plan, arm)}
                for arm in self.arms
            ],
            "model": _model_name(plan, self.baseline),
            "metric": self.metric,
            "top": plan.top and int(plan.top),
            "judged_by": self._grid.aspects,
            "outcomes": int(plan.outcomes),
            "disguise": self.problems[0].disguise,
            "costs": {name: float(cost) for name, cost in (plan.costs or {}).items()},
            "warm_up": int(plan.warm_up),
            "repeats": self._grid.repeats,
            "queries": int(plan.queries),
            "every": int(plan.every),
            "test_share": TEST_SHARE,
            "seed": int(plan.seed),
        }

    def to_dict(self) -> dict[str, Any]:
        """The verdict, the settings and the summary, as `summary.json` holds them."""
        return {
            "cuedrop": __version__,
            "verdict": self.verdict,
            "settings": self.settings,
            "hiding_effects": [asdict(e) for one in self._comparisons for e in hiding_effects(one)],
            "summary": self.to_polars().to_dicts(),
        }

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the report, its figures, the CSV files and the JSON. Gives the report's path."""
        return self.report().save(Path(folder), self.to_dict())

    def _repr_html_(self) -> str:
        return self.report().fragment()

    def report(self) -> "Report":
        """The page and its files, which the paper's report extends."""
        # Matplotlib is slow to load, and a worker never needs it.
        from cuedrop.simulation.results.report import Report

        frames = {part: self.to_polars(part) for part in get_args(Part)}
        parts = [arm.parts for arm in self.arms if arm.asks]
        names = explain(
            annotators=self.annotators,
            policies=[one["hiding"] for one in parts if one["hiding"] != "none"],
            samplers=[one["sampler"] for one in parts],
        )
        context = {"results": self, "settings": self.settings, "names": names}
        return Report(self._comparisons, frames, context)

    def __repr__(self) -> str:
        return f"<Results of {len(self._grid.cells())} runs. {self.verdict}>"

    def _compare(self, annotator: str, table: str | None) -> Comparison:
        _pick("annotator", annotator, self._grid.annotators)
        problems = self.problems if table is None else [_pick("table", table, self._grid.problems)]
        return Comparison(self._grid, self._runs, annotator, [p.name for p in problems])


def _pick(what: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise unknown_name(what, name, choices)
    return choices[name]


def _model_name(plan: Plan, arm: Arm) -> str:
    model = "equal weights" if arm.is_interview_alone else plan.model_of(arm)
    return "logistic regression" if model == "logistic" else str(model)


def _describe(problem: Problem) -> dict[str, Any]:
    counts = (int((problem.labels == code).sum()) for code in range(len(problem.classes)))
    return {
        "name": problem.name,
        "target": problem.target,
        "classes": dict(zip(problem.classes, counts, strict=True)),
        "rows": len(problem.labels),
        "rows_without_target": problem.unlabelled,
        "attributes": len(problem.attributes),
        "credit": problem.credit,
    }
