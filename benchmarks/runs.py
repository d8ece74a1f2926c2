"""One run of the suite: a learner, a simulated annotator, and one split of one table."""

import warnings
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rivals import frame_of, released_learner

from cuedrop import Learner, Query
from cuedrop.evaluation import score
from cuedrop.learning.models.scorer import Rows
from cuedrop.simulation import Problem, Team, load_problem
from cuedrop.simulation.annotators.protocol import SEE_MORE
from cuedrop.simulation.base_rates import told
from cuedrop.simulation.disguises import disguised
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

POINTS = (25, 100, 350)
METRICS = ["accuracy", "roc_auc"]
HALVES = {"development": slice(0, None, 2), "confirmation": slice(1, None, 2)}


class Job(NamedTuple):
    path: Path
    number: int
    learner: str
    """"plain", "default", or the path of a release's source."""
    annotator: str
    outcomes: int = 0
    disguise: str | None = None
    interview: str | None = None


class Result(NamedTuple):
    """All in percent."""

    scores: np.ndarray
    """(2, POINTS, METRICS): with no base rate, and with a rough one."""
    interview_alone: float
    """Its AUC."""
    revealed: float
    """The rows on which the annotator asked to see more."""
    known: list[float]
    """At each point after a frank interview, 100 if their habit is said to be known."""


@cache
def load(path: Path, disguise: str | None = None) -> Problem:
    warnings.simplefilter("ignore")
    return disguised(load(path), disguise, 0) if disguise else load_problem(path).sampled(3000, 0)


def run(job: Job) -> Result:
    """A base rate changes no question, so one run serves with and without it.

    Given outcomes, the plain learner has them alone.
    """
    plan = Plan(queries=POINTS[-1], every=1, seed=0, outcomes=job.outcomes)
    repeat = set_up(load(job.path, job.disguise), Team(job.annotator), plan, job.number)
    pool, test, classes = repeat.pool, repeat.test, repeat.problem.classes
    make = partial(Learner, hiding="none") if job.learner == "plain" else Learner
    if job.learner not in ("plain", "default"):
        make, pool, test = released_learner(Path(job.learner)), frame_of(pool), frame_of(test)
    rough = told("rough", classes, np.bincount(repeat.pool_labels) / len(pool), job.number)
    learner, rated = (
        make(pool, classes, base_rate=rate, seed=repeat.learner_seed) for rate in (None, rough)
    )
    learner.teach(repeat.start.keys(), repeat.start.values())
    alone = np.nan
    if job.interview:
        learner.state_cues(repeat.statements(job.interview)[None])
        rival = learner.belief.interview.probabilities(Rows(test))
        alone = 100 * score(rival, repeat.test_labels, metrics=["roc_auc"])["roc_auc"]
    most = min(int(0.8 * len(pool)), len(pool) - len(repeat.start))
    most *= not (job.outcomes and job.learner == "plain")

    def answer(query: Query) -> int:
        shown = (column for column in repeat.pool.columns if column.name not in query.hidden)
        return repeat.answer({column.name: column.value(query.row) for column in shown}, query.row)

    chances, known = [], []
    for point in POINTS:
        for _ in range(min(point, most) - len(learner.records())):
            code = answer(query := learner.ask())
            learner.tell(
                query, classes[answer(learner.reveal(query)) if code == SEE_MORE else code]
            )
        stated = {"statements": learner.statements} if job.interview else {}
        rated.restore(learner.records(), learner.taught, **stated)
        known.append(100 * (job.interview == "frank" and learner.belief.is_known(None)))
        chances += [learner.predict_proba(test), rated.predict_proba(test)]
    scores = score(np.array(chances), repeat.test_labels, metrics=METRICS)
    by_point = 100 * np.array(list(scores.values())).T.reshape(len(POINTS), 2, -1)
    revealed = 100 * np.mean([record.revealed for record in learner.records()] or 0)
    return Result(by_point.swapaxes(0, 1), alone, revealed, known)
