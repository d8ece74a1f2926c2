"""One repeat of the protocol: split the table, then let each arm ask, learn and be scored."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.errors import CuedropError, require_count
from cuedrop.evaluation import score
from cuedrop.learning import Learner, Predictor, curve_probabilities
from cuedrop.simulation.annotators import Annotator, Answerer
from cuedrop.simulation.arms import Arm
from cuedrop.simulation.base_rates import shares
from cuedrop.simulation.problem import Problem
from cuedrop.tables import Table

TEST_SHARE = 0.3
_MOST_OF_THE_POOL = 0.8  # beyond this, every sampler has asked about the same rows
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What all runs of a simulation have in common."""

    queries: int
    every: int
    seed: int
    model: Any = None
    warm_up: int = 1

    def __post_init__(self) -> None:
        require_count("queries", self.queries, least=1)
        require_count("every", self.every, least=1)
        require_count("seed", self.seed, least=0)
        require_count("warm_up", self.warm_up, least=1)


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    """What one arm did in one repeat."""

    labels: Codes
    """How many answers the learner had at each point of the curve."""
    scores: Floats
    """(METRICS, points), in percent."""
    wrong: float
    """The percentage of the answers that differ from the true label."""
    hidden: Floats
    """For each of the problem's attributes, the percentage of the queries that hid it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Repeat:
    """What every arm of a repeat shares."""

    problem: Problem
    plan: Plan
    pool: Table
    pool_labels: Codes
    test: Table
    test_labels: Codes
    start: dict[int, str]
    answer: Answerer
    learner_seed: int

    def run(self, arm: Arm) -> Run:
        learner = self._start(arm)
        budget = min(
            self.plan.queries,
            int(_MOST_OF_THE_POOL * len(self.pool)),
            len(self.pool) - len(self.start),
        )
        points = [*range(self.plan.every, budget, self.plan.every), budget]
        models, wrong, hidden = [], 0, Counter[str]()
        for done, point in zip([0, *points], points, strict=False):
            for _ in range(point - done):
                query = learner.ask()
                code = self.answer(query.shown, query.row)
                learner.tell(query, self._class(code))
                wrong += code != self.pool_labels[query.row]
                hidden.update(query.hidden)
            models.append(learner.snapshot())
        return Run(
            labels=np.array(points),
            scores=self._score(learner, models),
            wrong=float(100 * wrong / budget),
            hidden=np.array([100 * hidden[name] / budget for name in self.problem.attributes]),
        )

    def _start(self, arm: Arm) -> Learner:
        classes = self.problem.classes
        learner = Learner(
            self.pool,
            classes=classes,
            # Copies, so that an object with state carries none of it from one run to the next.
            sampler=deepcopy(arm.sampler),
            hiding=deepcopy(arm.hiding),
            model=self.plan.model,
            base_rate=shares(arm.base_rate, classes, self.pool_labels),
            seed=self.learner_seed,
        )
        learner.teach(self.start.keys(), self.start.values())
        return learner

    def _class(self, code: int) -> str:
        classes = self.problem.classes
        if code not in range(len(classes)):
            raise CuedropError(
                f"The annotator answered {code!r}; it must give a class's position, "
                f"from 0 to {len(classes) - 1}."
            )
        return classes[int(code)]

    def _score(self, learner: Learner, models: list[Predictor]) -> Floats:
        features = learner.encode(self.test)
        step = max(1, _CELLS_AT_ONCE // (len(self.test) * len(self.problem.classes)))
        batches = (models[first : first + step] for first in range(0, len(models), step))
        scores = (score(curve_probabilities(b, features), self.test_labels) for b in batches)
        return 100 * np.hstack([list(by_metric.values()) for by_metric in scores])


def set_up(problem: Problem, annotator: Annotator, plan: Plan, number: int) -> Repeat:
    """Draw repeat `number`. It depends on nothing else in the grid, so neither do its runs."""
    for_split, for_annotator, for_learner = np.random.default_rng([plan.seed, number]).spawn(3)
    pool_rows, test_rows = split(problem.labels, for_split)
    pool, pool_labels = problem.table.take(pool_rows), problem.labels[pool_rows]
    return Repeat(
        problem=problem,
        plan=plan,
        pool=pool,
        pool_labels=pool_labels,
        test=problem.table.take(test_rows),
        test_labels=problem.labels[test_rows],
        start=_first_of_each_class(pool_labels, problem.classes, plan.warm_up),
        answer=deepcopy(annotator).fit(pool, pool_labels.copy(), for_annotator),
        learner_seed=int(for_learner.integers(2**31)),
    )


def _first_of_each_class(labels: Codes, classes: tuple[str, ...], count: int) -> dict[int, str]:
    """The pool is shuffled, so these are random rows."""
    firsts = (np.flatnonzero(labels == code)[:count].tolist() for code in range(len(classes)))
    start = {row: name for name, rows in zip(classes, firsts, strict=True) for row in rows}
    if len(start) == len(labels):
        raise CuedropError(f"A warm_up of {count} leaves no row to ask about. Lower it.")
    return start


def split(labels: Codes, rng: np.random.Generator) -> tuple[Codes, Codes]:
    """Give the pool's rows and the test's, shuffled, with every class in proportion in both."""
    from sklearn.model_selection import train_test_split

    # Class by class, so that even a class of two rows is on both sides.
    members = (np.flatnonzero(labels == code) for code in np.unique(labels))
    seed = int(rng.integers(2**31))
    sides = (train_test_split(rows, test_size=TEST_SHARE, random_state=seed) for rows in members)
    pool, test = (rng.permutation(np.concatenate(side)) for side in zip(*sides, strict=True))
    return pool, test
