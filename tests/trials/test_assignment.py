from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from cuedrop import CuedropError, Learner
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
from cuedrop.trials import Assigner, Plan
from cuedrop.trials.places import Places

ROWS = 400


def run(plan, turns, status="answered"):
    """Let the people in `turns` each take one question, and give the records."""
    table = {"x": np.arange(ROWS) % 17, "y": np.arange(ROWS) % 5}
    learners = [Learner(table, ["no", "yes"], hiding=arm.hiding) for arm in plan.arms]
    journal = Journal(MemoryLog(), History())
    assigner, places = Assigner(plan, learners, journal.history), Places(plan, journal.history)
    for person in turns:
        if (arm := places.arm_for(person)) is not None:
            asked = journal.ask(assigner.propose(person, arm))
            if status == "skipped":
                journal.skip(asked.id)
            else:
                journal.answer(asked.id, "yes" if asked.row % 17 > 8 else "no")
    return journal.history.records(), places


def arms_of(records, person):
    return [record.question.arm for record in records if record.annotator == person]


def test_each_round_of_blocks_holds_every_arm_once():
    records, _ = run(Plan.of(["none", "none", "rotate"], 300), ["ann", "bo"] * 60)
    for person in ("ann", "bo"):
        rounds = np.reshape(arms_of(records, person), (4, 3, 5))
        assert (rounds == rounds[:, :, :1]).all()
        assert (np.sort(rounds[:, :, 0]) == [0, 1, 2]).all()
    assert arms_of(records, "ann") != arms_of(records, "bo")
    assert {record.question.chance for record in records} == {1 / 3}
    assert {bool(record.hidden) for record in records if record.question.arm < 2} == {False}
    assert any(record.hidden for record in records)


def test_the_seed_alone_fixes_a_persons_arms():
    alone, _ = run(Plan.of(["none", "none"], 40, seed=3), ["ann"] * 20)
    beside, _ = run(Plan.of(["none", "none"], 40, seed=3), ["bo", "ann"] * 20)
    reseeded, _ = run(Plan.of(["none", "none"], 40, seed=4), ["ann"] * 20)
    assert arms_of(alone, "ann") == arms_of(beside, "ann") != arms_of(reseeded, "ann")


def test_the_first_arm_is_as_likely_as_its_chance_says():
    _, places = run(Plan.of(["none", "none"], 40), [])
    assert 170 < sum(places.arm_for(f"person {n}") for n in range(400)) < 230


def test_skipping_leads_to_no_other_arm():
    records, _ = run(Plan.of(["none", "rotate"], 8), ["ann"] * 12, "skipped")
    assert len(list(groupby(arms_of(records, "ann")))) == 1


def test_arms_share_rows_but_nobody_sees_one_in_two_arms():
    records, _ = run(Plan.of(["none", "none"], 200), ["ann", "bo"] * 100)
    assert len({(record.annotator, record.row) for record in records}) == 200
    assert len({(record.question.arm, record.row) for record in records}) == 200
    assert len({record.row for record in records}) < 200


def test_people_randomised_whole_stay_in_one_arm_and_share_it():
    people = [f"person {number}" for number in range(6)]
    plan = Plan.of(["none", "rotate"], 60, design="people")
    records, _ = run(plan, [person for person in people for _ in range(30)])
    assert [len(set(arms_of(records, person))) for person in people] == [1] * 6
    assert Counter(record.annotator for record in records) == dict.fromkeys(people, 10)
    assert Counter(record.question.arm for record in records) == {0: 30, 1: 30}


@pytest.mark.parametrize(
    ("arms", "options", "message"),
    [
        (["none"], {}, "2 to 6 arms"),
        ("none,adaptive", {}, "a list of"),
        (["none", "none+interview"], {}, "cannot use the statements"),
        (["none", "interview"], {}, "after a hiding policy"),
        (["none", "interview+adaptive"], {}, "after a hiding policy"),
        (["none", "adaptive"], {"answers": 3}, "4 or more"),
        (["none", "adaptive"], {"score": "auc"}, "roc_auc"),
        (["none", "adaptive"], {"design": "person"}, "blocks, people"),
    ],
)
def test_a_bad_plan_is_refused(arms, options, message):
    with pytest.raises(CuedropError, match=message):
        Plan.of(arms, **{"answers": 100, **options})
