"""A whole trial with simulated annotators, through the code that runs a real one."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from cuedrop.learning import Learner, Query
from cuedrop.learning.classes import Classes
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
from cuedrop.simulation import Problem
from cuedrop.simulation.annotators import Annotator
from cuedrop.simulation.annotators.protocol import SEE_MORE
from cuedrop.simulation.interviews import cues_behind, get_interview
from cuedrop.trials.assignment import Assigner
from cuedrop.trials.evidence import Evidence
from cuedrop.trials.places import Places
from cuedrop.trials.plan import Plan


def rehearse(
    problem: Problem,
    plan: Plan,
    team: Sequence[Annotator],
    outcomes: int,
    interview: str | None = None,
) -> Evidence:
    """Hold out `outcomes` rows, and let the team take turns to answer about the others.

    The held-out rows are drawn with replacement, so that they vary from seed to seed as new rows
    would, and not only as far as a small table lets them. The annotators form their rules on the
    whole table, so that every seed has the same people. With an `interview`, each first makes a
    statement of that kind.
    """
    rng = np.random.default_rng(plan.seed)
    held_out = _draw_held_out(problem, outcomes, rng)
    table, truth = problem.table, problem.labels
    people = {
        f"simulated {number}": deepcopy(annotator).fit(table, truth.copy(), own)
        for number, (annotator, own) in enumerate(zip(team, rng.spawn(len(team)), strict=True), 1)
    }
    learners = [
        Learner(table, Classes(problem.classes), **arm.strategy, seed=plan.seed)
        for arm in plan.arms
    ]
    journal = Journal(MemoryLog(), history := History())
    journal.set_outcomes(held_out={row: problem.classes[truth[row]] for row in held_out})
    if interview is not None:
        for person, answer in people.items():
            cues = cues_behind(answer, table, truth)
            stated = get_interview(interview).of(cues, table, problem.classes, rng)
            journal.state(person, learners[0].checked_statement(stated))
    assigner, places = Assigner(plan, learners, history), Places(plan, history)
    for person in islice(cycle(people), plan.answers * len(people)):
        if history.query_count < plan.answers and (arm := places.arm_for(person)) is not None:
            query = Query.of(journal.ask(assigner.propose(person, arm)), table.columns)
            if (code := people[person](query.shown, query.row)) == SEE_MORE:
                code = people[person](
                    Query.of(journal.reveal(query.id), table.columns).shown, query.row
                )
            journal.answer(query.id, problem.classes[code])
    return Evidence(
        plan=plan,
        learners=learners,
        records=history.records(),
        held_out=learners[0].rows(np.array(held_out)),
        labels=truth[held_out],
        statements=history.statements,
    )


def stopped_at(evidence: Evidence, answers: int) -> Evidence:
    """The rehearsal as it would have ended with fewer answers."""
    plan = replace(evidence.plan, answers=answers)
    return replace(evidence, plan=plan, records=evidence.records[:answers])


def _draw_held_out(problem: Problem, count: int, rng: np.random.Generator) -> list[int]:
    """At least one row of each class is held out, and at least one is left to ask about."""
    labels = problem.labels
    pairs = [rng.choice(np.flatnonzero(labels == code), 2, False) for code in np.unique(labels)]
    held, left = np.transpose(pairs)
    others = rng.choice(np.setdiff1d(np.arange(len(labels)), left), max(0, count - len(held)))
    return [*held.tolist(), *others.tolist()]
