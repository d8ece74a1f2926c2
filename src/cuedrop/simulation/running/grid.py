"""The runs that a simulation is made of, and how they are bundled into jobs."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.evaluation import METRICS
from cuedrop.simulation.annotators import Team
from cuedrop.simulation.arms import Arm, baseline_for
from cuedrop.simulation.problem import Problem, blaming
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import Run, set_up, split
from cuedrop.threads import one_thread


class Cell(NamedTuple):
    """Which run."""

    table: str
    annotator: str
    arm: str
    repeat: int


@dataclass(frozen=True)
class Job:
    """Arms of one repeat. They share a split and a fitted annotator, so they run together."""

    table: str
    annotator: Team
    repeat: int
    arms: Mapping[Cell, Arm]
    plan: Plan

    def run(self, problem: Problem) -> dict[Cell, Run]:
        # One thread: workers do not compete, and sums are added in the same order everywhere.
        with one_thread(), blaming(self.table):
            repeat = set_up(problem, self.annotator, self.plan, self.repeat)
            return {cell: repeat.run(arm) for cell, arm in self.arms.items()}


@dataclass(frozen=True, kw_only=True)
class Grid:
    problems: Mapping[str, Problem]
    annotators: Mapping[str, Team]
    arms: tuple[Arm, ...]
    repeats: int
    plan: Plan
    metric: str
    """Which score the areas and gains are of. Every run records all of them."""

    def __post_init__(self) -> None:
        for arm in self.interviewing:
            if not self.plan.can_use_statements(arm):
                raise CuedropError(
                    f"The arm {arm.name!r} cannot use an interview, since only the annotator-aware "
                    "model learns from statements. Give the arm model='annotator-aware'."
                )
        if top := self.plan.top:
            for name, problem in self.problems.items():
                if top >= (rows := len(split(problem.labels, np.random.default_rng(0))[1])):
                    raise CuedropError(
                        f"{name} is tested on {rows:,} rows, so the top {top:,} would be all of "
                        "them. Give a smaller top."
                    )

    @property
    def baseline(self) -> Arm:
        return self.like(baseline_for(self.plan.outcomes))

    @property
    def interviewing(self) -> list[Arm]:
        """The arms that have both statements and answers."""
        return [arm for arm in self.arms if arm.asks and arm.interview]

    def like(self, wanted: Arm) -> Arm:
        """The grid's own arm that asks in this way, under whatever name."""
        return next(arm for arm in self.arms if arm.asks_like(wanted))

    @property
    def aspects(self) -> dict[str, str]:
        """The metric by which to judge the ranking, the decisions and, if asked, probabilities."""
        usual = {"ranking": "roc_auc", "decisions": "cost" if self.plan.costs else "accuracy"}
        return usual | {METRICS[self.metric].judges: self.metric}

    def cells(self) -> list[Cell]:
        arms = [arm.name for arm in self.arms]
        combinations = product(self.problems, self.annotators, arms, range(self.repeats))
        return [Cell(*combination) for combination in combinations]

    def jobs(self, done: Container[Cell]) -> list[Job]:
        """The work that is left, repeat by repeat, so that a mistake in any table shows early."""
        jobs = []
        for repeat, table, annotator in product(
            range(self.repeats), self.problems, self.annotators
        ):
            arms = {Cell(table, annotator, arm.name, repeat): arm for arm in self.arms}
            if left := {cell: arm for cell, arm in arms.items() if cell not in done}:
                jobs.append(Job(table, self.annotators[annotator], repeat, left, self.plan))
        return jobs
