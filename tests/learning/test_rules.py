"""One set of rules decides what may befall a query, in a learner and in a project."""

from itertools import product

import pytest

from cuedrop import Learner, Project
from cuedrop.errors import ConflictError
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
from cuedrop.learning.record.question import Question

TABLE = {"income": [12, 55, 31, 78, 40, 66], "debt": [3, 1, 4, 1, 5, 9]}
ACTS = {
    "no": lambda front, query: front.tell(query, "no"),
    "yes": lambda front, query: front.tell(query, "yes"),
    "revise": lambda front, query: front.revise(query, "yes"),
    "skip": lambda front, query: front.skip(query),
    "retract": lambda front, query: front.retract(query),
}
# Where each act leads from where the query stands. Those that are left out are refused.
LEADS_TO = {
    "pending": {"no": "no", "yes": "yes", "skip": "skipped", "retract": "pending"},
    "skipped": {"no": "no", "yes": "yes", "skip": "skipped", "retract": "pending"},
    "no": {"no": "no", "revise": "yes", "retract": "pending"},
    "yes": {"yes": "yes", "revise": "yes", "retract": "pending"},
}


def walk(front, read):
    query, state = front.ask(), "pending"
    for name in (name for names in product(ACTS, repeat=3) for name in names):
        if name in LEADS_TO[state]:
            ACTS[name](front, query)
            state = LEADS_TO[state][name]
        else:
            with pytest.raises(ConflictError):
                ACTS[name](front, query)
        assert (read(query).label or read(query).status) == state


def test_a_learner_follows_the_rules():
    learner = Learner(TABLE, ["no", "yes"])
    walk(learner, lambda query: learner.records()[0])


def test_a_project_follows_the_same_rules(tmp_path):
    with Project.create(tmp_path / "loans.cuedrop", TABLE, ["no", "yes"]) as project:
        walk(project, project.card)


def test_only_what_changes_something_is_logged_and_the_log_replays():
    log = MemoryLog()
    journal = Journal(log, History())
    query = journal.ask(Question(4, "ann", mask=("debt",))).id
    for _ in range(2):
        journal.reveal(query)
        journal.answer(query, "no")
    with pytest.raises(ConflictError):
        journal.skip(query)
    journal.set_outcomes(taught={2: "yes"})
    assert [event.kind for event in log.read(0)] == ["asked", "revealed", "answered", "outcomes"]
    assert [event.position for event in log.read(2)] == [3, 4]
    replayed = Journal(log, History()).catch_up()
    assert (replayed[query].label, replayed[query].hidden) == ("no", ())
    assert replayed.open_to("bo", 6).tolist() == [True, True, False, True, False, True]


def test_a_copy_of_a_history_stays_as_it_was():
    journal = Journal(MemoryLog(), History())
    query = journal.ask(Question(0, "ann")).id
    before = journal.history.copy()
    journal.answer(query, "no")
    journal.set_outcomes(taught={1: "yes"})
    assert (before[query].status, before.pending) == ("pending", {query})
    assert not before.answers_of("ann")
    assert not before.outcomes.known()
    assert before.open_to("ann", 2).tolist() == [False, True]
