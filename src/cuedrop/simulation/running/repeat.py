"""One repeat of the protocol: split the table, then let each arm ask, learn and be scored."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from itertools import cycle, islice, pairwise

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.errors import CuedropError
from cuedrop.evaluation import log_odds, precision_at, score
from cuedrop.evaluation.rivals import score_constants
from cuedrop.learning import Learner
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.scorer import Rows, Scorer, probabilities_of_each
from cuedrop.learning.record.statement import Cues
from cuedrop.simulation.annotators import Annotator, Answerer, Team
from cuedrop.simulation.annotators.protocol import SEE_MORE, Person
from cuedrop.simulation.arms import Arm
from cuedrop.simulation.base_rates import told
from cuedrop.simulation.interviews import cues_behind, get_interview
from cuedrop.simulation.problem import Problem
from cuedrop.simulation.running.plan import Plan
from cuedrop.tables import Table

TEST_SHARE = 0.3
_MOST_OF_THE_POOL = 0.8  # beyond this, every sampler has asked about the same rows
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    """What one arm did in one repeat."""

    labels: Codes
    """How many answers the learner had at each point of the curve."""
    scores: Floats
    """(METRICS, points), in percent."""
    commonest: Floats
    """(METRICS,): the scores of always answering the pool's commonest class."""
    cheapest: Floats | None = None
    """The same for the class that costs least, where that is another."""
    mean_probabilities: Floats
    """The last model's mean probability of each class."""
    wrong: float
    """The percentage of the answers that differ from the true label."""
    revealed: float
    """The percentage of the queries on which the annotator asked to see more."""
    hidden: Floats
    """For each of the problem's attributes, the percentage of the queries that hid it."""
    top: Floats | None = None
    """(classes, 2), in percent: the last model's precision in the top rows, and the base rate."""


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
    team: dict[str | None, Person]
    number: int
    learner_seed: int

    @property
    def answer(self) -> Answerer:
        """The first annotator, who is usually the only one."""
        return next(iter(self.team.values()))

    def statements(self, kind: str) -> dict[str | None, Cues]:
        """What each annotator says in an interview of this kind. Every arm hears the same."""
        interview, rng = get_interview(kind), np.random.default_rng(self.learner_seed)
        return {
            name: interview.of(person.cues, self.pool, self.problem.classes, rng)
            for name, person in self.team.items()
        }

    def run(self, arm: Arm) -> Run:
        shares = np.bincount(self.pool_labels) / len(self.pool)
        learner = self._learner(arm, shares)
        budget = min(
            self.plan.queries,
            int(_MOST_OF_THE_POOL * len(self.pool)),
            len(self.pool) - len(self.start),
        )
        points = [*range(self.plan.every, budget, self.plan.every), budget]
        models, wrong, revealed, hidden = [], 0, 0, Counter[str]()
        turns = cycle(self.team.items())
        for done, point in pairwise([0, *points]):
            for name, answer in islice(turns, point - done if arm.asks else 0):
                query = learner.ask(name)
                if (code := answer(query.shown, query.row)) == SEE_MORE:
                    query = learner.reveal(query)
                    code = answer(query.shown, query.row)
                    revealed += 1
                learner.tell(query, self._class(code))
                wrong += code != self.pool_labels[query.row]
                hidden.update(query.hidden)
            if model := learner.belief.interview if arm.is_interview_alone else learner.snapshot():
                models.append(model)
        test, costs = Rows(self.test), learner.losses
        constants = {
            name: 100 * np.array(list(own.values()))
            for name, own in score_constants(self.test_labels, shares, costs).items()
        }
        if models:
            scores = 100 * self._score(models, test, costs)
            shares = models[-1].probabilities(test).mean(axis=0, dtype=np.float64)
        else:  # An interview in which nothing was named.
            scores = np.tile([*constants.values()][-1][:, None], len(points))
        return Run(
            labels=np.array(points),
            scores=scores,
            commonest=constants["commonest"],
            cheapest=constants.get("cheapest"),
            mean_probabilities=shares,
            wrong=float(100 * wrong / budget),
            revealed=100 * revealed / budget,
            hidden=np.array([100 * hidden[name] / budget for name in self.problem.attributes]),
            top=self._top(models, test, self.plan.top) if self.plan.top else None,
        )

    def _top(self, models: list[Scorer], test: Rows, k: int) -> Floats:
        logits: Floats = np.zeros((len(test), len(self.problem.classes)))
        if models:
            logits = models[-1].predictor.logits(test.encoded_by(models[-1].reader))
        codes = range(logits.shape[1])
        found = (precision_at(log_odds(logits, c), self.test_labels == c, k) for c in codes)
        return np.array([[100 * one.precision.value, 100 * one.base_rate] for one in found])

    def _learner(self, arm: Arm, shares: Floats) -> Learner:
        """With all that the arm knows before its first question."""
        classes = self.problem.classes
        learner = Learner(
            self.pool,
            classes=Classes(classes),
            # Copies, so that an object with state carries none of it from one run to the next.
            sampler=deepcopy(arm.sampler),
            hiding=deepcopy(arm.hiding),
            model=self.plan.model_of(arm),
            base_rate=told(arm.base_rate, classes, shares, self.number),
            costs=self.plan.costs,
            seed=self.learner_seed,
        )
        if arm.interview is not None:
            for name, cues in self.statements(arm.interview).items():
                learner.state_cues(cues, name)
        if not arm.is_interview_alone:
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

    def _score(self, models: list[Scorer], test: Rows, costs: Floats) -> Floats:
        step = max(1, _CELLS_AT_ONCE // (len(self.test) * len(self.problem.classes)))
        batches = (models[first : first + step] for first in range(0, len(models), step))
        chances = (probabilities_of_each(batch, test) for batch in batches)
        scores = (score(batch, self.test_labels, costs=costs) for batch in chances)
        return np.hstack([list(by_metric.values()) for by_metric in scores])


def set_up(problem: Problem, annotator: Annotator | Team, plan: Plan, number: int) -> Repeat:
    """Draw repeat `number`. It depends on nothing else in the grid, so neither do its runs."""
    for_split, for_team, for_learner = np.random.default_rng([plan.seed, number]).spawn(3)
    pool_rows, test_rows = split(problem.labels, for_split)
    pool, pool_labels = problem.table.take(pool_rows), problem.labels[pool_rows]
    members = Team.of(annotator).members
    names = [f"annotator {n + 1}" if len(members) > 1 else None for n in range(len(members))]
    return Repeat(
        problem=problem,
        plan=plan,
        pool=pool,
        pool_labels=pool_labels,
        test=problem.table.take(test_rows),
        test_labels=problem.labels[test_rows],
        start={row: problem.classes[pool_labels[row]] for row in _known_rows(pool_labels, plan)},
        team={
            name: _seeing_through(problem, pool_rows, deepcopy(member), for_team)
            for name, member in zip(names, members, strict=True)
        },
        number=number,
        learner_seed=int(for_learner.integers(2**31)),
    )


def _seeing_through(
    problem: Problem, rows: Codes, annotator: Annotator, rng: np.random.Generator
) -> Person:
    """Fit an annotator to these rows. They read what is shown as it was before any disguise."""
    plain = (problem.table if problem.undisguised is None else problem.undisguised).take(rows)
    answer = annotator.fit(plain, problem.labels[rows], rng)
    cues = cues_behind(answer, plain, problem.labels[rows])
    if problem.undisguised is None:
        return Person(answer, cues)
    return Person(lambda shown, row: answer({n: plain[n].value(row) for n in shown}, row), cues)


def _known_rows(labels: Codes, plan: Plan) -> list[int]:
    """The first rows of the pool, and of each class. The pool is shuffled, so they are random."""
    known = np.arange(len(labels)) < plan.outcomes
    for code in np.unique(labels):
        known[np.flatnonzero(labels == code)[: plan.warm_up]] = True
    if known.all():
        raise CuedropError(
            f"All {len(labels)} rows of the pool would be known at the start, which leaves none to "
            f"ask about. Lower {'outcomes' if plan.outcomes else 'warm_up'}."
        )
    return [int(row) for row in np.flatnonzero(known)]


def split(labels: Codes, rng: np.random.Generator) -> tuple[Codes, Codes]:
    """Give the pool's rows and the test's, shuffled, with every class in proportion in both."""
    from sklearn.model_selection import train_test_split

    # Class by class, so that even a class of two rows is on both sides.
    members = (np.flatnonzero(labels == code) for code in np.unique(labels))
    seed = int(rng.integers(2**31))
    sides = (train_test_split(rows, test_size=TEST_SHARE, random_state=seed) for rows in members)
    pool, test = (rng.permutation(np.concatenate(side)) for side in zip(*sides, strict=True))
    return pool, test
