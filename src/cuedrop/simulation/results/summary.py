"""Boil learning curves down to the figures that are reported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, inf
from statistics import median

import numpy as np

from cuedrop.cues import Floats
from cuedrop.evaluation import METRICS, AtTop, Estimate, estimate_mean
from cuedrop.evaluation.intervals import estimate_ratio
from cuedrop.evaluation.rivals import CONSTANTS, Rival
from cuedrop.evaluation.verdict import toughest_constant
from cuedrop.simulation.arms import BASELINE, RANDOM, Arm, find
from cuedrop.simulation.running.grid import Cell, Grid
from cuedrop.simulation.running.repeat import Run

ALL_TABLES = "all tables"


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one arm did with one annotator, on one table or on average.

    All is in percent or points: the Brier score is multiplied by 100, and a cost is that of 100
    rows. A gain is positive where the arm did better, also for scores that are better when lower.
    """

    table: str
    annotator: str
    arm: str
    area: float
    """The mean along the curve of the simulation's metric, which is by default accuracy."""
    gain: Estimate
    """How much better the area is than the baseline's."""
    wrong_labels: float
    revealed: float
    """The share of the rows on which the annotator asked to see more."""
    labels_needed: int | None
    """When the mean curve first reaches the baseline's final score; None if it never does.
    Of several tables, the median."""
    effectiveness: Estimate | None
    """The paper's increase in effectiveness: the gain as a percentage of entropy minus random."""
    effectiveness_note: str
    """Why `effectiveness` is None."""
    mean_probability: float | None
    """The last model's mean probability of the positive class; None with more than two classes."""
    areas: dict[str, float] = field(hash=False)
    """The area of every metric. The fields below are also by metric."""
    gains: dict[str, Estimate] = field(hash=False)
    finals: dict[str, float] = field(hash=False)
    """The scores of the last model."""
    constants: dict[str, dict[str, float]] = field(hash=False)
    """The scores of always giving the `commonest` class and, if it is another, the `cheapest`."""
    top: AtTop | None = None
    """The last model's precision among the top rows, if the simulation was given `top`."""
    top_class: str | None = None

    @property
    def commonest(self) -> dict[str, float]:
        return self.constants["commonest"]

    @property
    def cheapest(self) -> dict[str, float]:
        return self.constants.get("cheapest", self.commonest)


def gain_of(leads: Floats, metric: str) -> Estimate:
    """The mean of each repeat's lead. Only a cost can change by more than 100 points."""
    return estimate_mean(leads).within(*(-inf, inf) if metric == "cost" else (-100, 100))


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

    def curves(self, arm: Arm, table: str, metric: str) -> Floats:
        """(repeats, points)."""
        position = list(METRICS).index(metric)
        return np.array([run.scores[position] for run in self.runs_of(arm, table)])

    def areas(self, arm: Arm, metric: str) -> Floats:
        """(repeats,)."""
        by_table = [self.curves(arm, table, metric).mean(axis=1) for table in self.tables]
        return np.asarray(np.mean(by_table, axis=0))

    def lead(self, arm: Arm, other: Arm, metric: str) -> Floats:
        """How much better the arm's area is than the other's, in each repeat."""
        return np.asarray(
            METRICS[metric].direction * (self.areas(arm, metric) - self.areas(other, metric))
        )

    @property
    def constants(self) -> dict[str, Floats]:
        """(METRICS, repeats) of the commonest class, and of the cheapest if it is ever another."""
        runs = [self.runs_of(self.grid.baseline, table) for table in self.tables]
        scores = {"commonest": [[run.commonest for run in own] for own in runs]}
        if any(run.cheapest is not None for own in runs for run in own):
            scores["cheapest"] = [
                [run.commonest if run.cheapest is None else run.cheapest for run in own]
                for own in runs
            ]
        return {name: np.mean(by_table, axis=0).T for name, by_table in scores.items()}

    def rivals_of(self, arm: Arm) -> list[Rival]:
        """The constant answers, as the arm met them along its curve."""
        rivals = []
        for name, scores in self.constants.items():
            pairs = zip(METRICS, scores, strict=True)
            differences = {m: estimate_mean(self.areas(arm, m) - own) for m, own in pairs}
            rivals.append(Rival(name, CONSTANTS[name], _means(list(scores.T)), differences))
        return rivals

    def toughest_constant(self, metric: str) -> tuple[str, float]:
        """Its name and its score."""
        rival = toughest_constant(self.rivals_of(self.grid.baseline), metric)
        return rival.name, rival.scores[metric] or 0.0

    def on(self, table: str) -> "Comparison":
        return replace(self, tables=[table])

    def scores(self) -> list[Score]:
        """Every arm on each table and then, if there are several, on all of them."""
        views = [*map(self.on, self.tables), self] if len(self.tables) > 1 else [self]
        return [view.score(arm) for view in views for arm in self.grid.arms]

    def score(self, arm: Arm) -> Score:
        runs, baseline = self._all_runs(arm), self.grid.baseline
        areas = _means([run.scores.mean(axis=1) for run in runs])
        finals = _means([run.scores[:, -1] for run in runs])
        gains = {metric: gain_of(self.lead(arm, baseline, metric), metric) for metric in METRICS}
        needed = median(self._labels_needed(arm, table) for table in self.tables)
        effectiveness = self._effectiveness(arm)
        positive = [100 * run.mean_probabilities[1] for run in runs]
        two_classes = all(len(run.mean_probabilities) == 2 for run in runs)
        top, problems = self.grid.plan.top, [self.grid.problems[name] for name in self.tables]
        return Score(
            table=self.tables[0] if len(self.tables) == 1 else ALL_TABLES,
            annotator=self.annotator,
            arm=arm.name,
            area=areas[self.grid.metric],
            gain=gains[self.grid.metric],
            wrong_labels=float(np.mean([run.wrong for run in runs])),
            revealed=float(np.mean([run.revealed for run in runs])),
            labels_needed=None if needed == inf else ceil(needed),
            effectiveness=None if isinstance(effectiveness, str) else effectiveness,
            effectiveness_note=effectiveness if isinstance(effectiveness, str) else "",
            mean_probability=float(np.mean(positive)) if two_classes else None,
            areas=areas,
            gains=gains,
            finals=finals,
            constants={name: _means(list(own.T)) for name, own in self.constants.items()},
            top=self._top(arm, top) if top else None,
            top_class=", ".join(dict.fromkeys(p.classes[p.ranked] for p in problems))
            if top
            else None,
        )

    def _top(self, arm: Arm, k: int) -> AtTop:
        by_table = [
            np.array([run.top for run in self.runs_of(arm, name)])[:, problem.ranked]
            for name, problem in self.grid.problems.items()
            if name in self.tables
        ]
        precisions, base_rates = np.mean(by_table, axis=0).T
        return AtTop(k, estimate_mean(precisions).within(0, 100), float(base_rates.mean()))

    def _all_runs(self, arm: Arm) -> list[Run]:
        return [run for table in self.tables for run in self.runs_of(arm, table)]

    def _labels_needed(self, arm: Arm, table: str) -> float:
        metric = self.grid.metric
        own, baseline = (
            METRICS[metric].direction * self.curves(one, table, metric).mean(axis=0)
            for one in (arm, self.grid.baseline)
        )
        reached = self.runs_of(arm, table)[0].labels[own >= baseline[-1] - 1e-9] * arm.asks
        return float(reached[0]) if len(reached) else inf

    def _effectiveness(self, arm: Arm) -> Estimate | str:
        """The ratio, or the reason why there is none."""
        random, entropy, metric = find(RANDOM, self.grid.arms), self.grid.baseline, self.grid.metric
        if not entropy.asks_like(BASELINE):
            return "the baseline is the known outcomes alone"
        if arm.is_interview_alone:
            return "it asks about no row"
        if random is None:
            return "random sampling was not run"
        if self.grid.repeats < 2:
            return "one repeat cannot show that entropy is better than random"
        edge = self.lead(entropy, random, metric)
        ratio = estimate_ratio(100 * self.lead(arm, entropy, metric), edge)
        if ratio is None:
            found = in_words(gain_of(edge, metric), metric)
            return f"entropy is not clearly better than random, against which it has {found}"
        is_reference = arm is random or arm is entropy
        return "other arms are measured against this one" if is_reference else ratio


def in_words(gain: Estimate, metric: str) -> str:
    """
    >>> in_words(Estimate(-1.5, -2.0, -1.0), "accuracy"), in_words(Estimate(3.0), "cost")
    ('a loss of 1.5 points in accuracy (-2.0 to -1.0)', 'a gain of 3.0 points from a lower cost')
    """
    lost, title = gain.value < 0, METRICS[metric].title
    where = (
        "in" if METRICS[metric].higher_is_better else "from a higher" if lost else "from a lower"
    )
    interval = "" if gain.low is None else f" ({gain.low:+.1f} to {gain.high:+.1f})"
    if not round(gain.value, 1):
        return f"no change in {title}{interval}"
    return (
        f"a {'loss' if lost else 'gain'} of {abs(gain.value):.1f} points {where} {title}{interval}"
    )


def _means(by_run: Sequence[Floats]) -> dict[str, float]:
    return dict(zip(METRICS, np.mean(by_run, axis=0).tolist(), strict=True))
