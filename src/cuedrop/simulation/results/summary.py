"""Boil learning curves down to the figures that are reported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, inf
from statistics import median

import numpy as np

from cuedrop.cues import Floats
from cuedrop.evaluation import Estimate, estimate_mean, estimate_ratio
from cuedrop.simulation.arms import BASELINE, RANDOM, Arm, find
from cuedrop.simulation.running.grid import Cell, Grid
from cuedrop.simulation.running.repeat import Run

ALL_TABLES = "all tables"


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one arm did with one annotator, on one table or on average. All in percent or points."""

    table: str
    annotator: str
    arm: str
    area: float
    """The mean accuracy along the curve."""
    gain: Estimate
    """The area minus the baseline's: that of entropy sampling with nothing hidden."""
    final_accuracy: float
    balanced_accuracy: float
    """Like the area, and like `roc_auc`, a mean along the curve."""
    roc_auc: float
    wrong_labels: float
    labels_needed: int | None
    """When the mean curve first reaches the baseline's final accuracy; None if it never does.
    Of several tables, the median."""
    effectiveness: Estimate | None
    """The paper's increase in effectiveness: the gain as a percentage of entropy minus random."""
    effectiveness_note: str
    """Why `effectiveness` is None."""


@dataclass(frozen=True)
class Comparison:
    """The runs of one annotator on some tables.

    The tables are averaged within each repeat, and intervals are taken over the repeats. They
    speak of these tables, not of others like them.
    """

    grid: Grid
    runs: Mapping[Cell, Run]
    annotator: str
    tables: Sequence[str]

    def runs_of(self, arm: Arm, table: str) -> list[Run]:
        repeats = range(self.grid.repeats)
        return [self.runs[Cell(table, self.annotator, arm.name, number)] for number in repeats]

    def areas(self, arm: Arm) -> Floats:
        """(METRICS, repeats)."""
        means = [[run.scores.mean(axis=1) for run in self.runs_of(arm, t)] for t in self.tables]
        return np.asarray(np.mean(means, axis=0)).T

    def lead(self, arm: Arm, other: Arm) -> Floats:
        """The arm's area minus the other's, in each repeat."""
        return np.asarray(self.areas(arm)[0] - self.areas(other)[0])

    def scores(self) -> list[Score]:
        """Every arm on each table and then, if there are several, on all of them."""
        each = [replace(self, tables=[table]) for table in self.tables]
        views = [*each, self] if len(each) > 1 else each
        return [view.score(arm) for view in views for arm in self.grid.arms]

    def score(self, arm: Arm) -> Score:
        runs = [run for table in self.tables for run in self.runs_of(arm, table)]
        area, balanced_accuracy, roc_auc = self.areas(arm).mean(axis=1).tolist()[:3]
        needed = median(self._labels_needed(arm, table) for table in self.tables)
        effectiveness = self._effectiveness(arm)
        return Score(
            table=self.tables[0] if len(self.tables) == 1 else ALL_TABLES,
            annotator=self.annotator,
            arm=arm.name,
            area=area,
            gain=estimate_mean(self.lead(arm, self.baseline)),
            final_accuracy=float(np.mean([run.scores[0, -1] for run in runs])),
            balanced_accuracy=balanced_accuracy,
            roc_auc=roc_auc,
            wrong_labels=float(np.mean([run.wrong for run in runs])),
            labels_needed=None if needed == inf else ceil(needed),
            effectiveness=None if isinstance(effectiveness, str) else effectiveness,
            effectiveness_note=effectiveness if isinstance(effectiveness, str) else "",
        )

    @property
    def baseline(self) -> Arm:
        return next(arm for arm in self.grid.arms if arm.asks_like(BASELINE))

    def _labels_needed(self, arm: Arm, table: str) -> float:
        own, baseline = (
            np.mean([run.scores[0] for run in self.runs_of(one, table)], axis=0)
            for one in (arm, self.baseline)
        )
        reached = self.runs_of(arm, table)[0].labels[own >= baseline[-1] - 1e-9]
        return float(reached[0]) if len(reached) else inf

    def _effectiveness(self, arm: Arm) -> Estimate | str:
        """The ratio, or the reason why there is none."""
        random = find(RANDOM, self.grid.arms)
        if random is None:
            return "random sampling was not run"
        if self.grid.repeats < 2:
            return "one repeat cannot show that entropy is above random"
        edge = self.lead(self.baseline, random)
        ratio = estimate_ratio(100 * self.lead(arm, self.baseline), edge)
        if ratio is None:
            return f"entropy is not clearly above random; it leads by {estimate_mean(edge)} points"
        is_reference = arm is random or arm is self.baseline
        return "other arms are measured against this one" if is_reference else ratio
