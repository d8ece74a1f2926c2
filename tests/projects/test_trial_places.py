"""Who takes a place in a trial, and which answers count in it."""

from contextlib import suppress

import polars as pl
import pytest

from cuedrop.projects import DoneError, Project

SIX = [f"person {number}" for number in range(6)]


def in_arms(project):
    return project.labels().filter(pl.col("arm").is_not_null())


def work(project, label, people):
    """They take turns until the trial is over, or nobody gets a row."""
    for person in people * 20:
        with suppress(DoneError):
            label(project, int(project.in_trial), person)


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_owners_open_page_takes_no_place(trial, label, at_once, seed):
    project = trial(trial_design="people", trial_answers=36, budget=6, seed=seed)
    for person in ["owner", *SIX * at_once]:
        project.ask(annotator=person)
    for person in SIX:
        label(project, 6, person)
    assert [(arm.people, arm.answers) for arm in project.trial().arms] == [(3, 18), (3, 18)]


@pytest.mark.parametrize("seed", range(3))
def test_people_who_only_look_or_skip_take_no_place(trial, label, seed):
    project = trial(trial_design="people", trial_answers=36, seed=seed)
    project.skip(project.ask(annotator="skipper"), annotator="skipper")
    for person in ["idle", SIX[0], "idler", *SIX[1:]]:
        project.ask(annotator=person)
    work(project, label, SIX)
    assert [(arm.people, arm.answers) for arm in project.trial().arms] == [(3, 18), (3, 18)]
    assert in_arms(project).n_unique(["annotator", "arm"]) == 6


def test_someone_whose_arm_filled_up_while_they_looked_goes_to_another(trial, label):
    project = trial(trial_design="people", trial_answers=36)
    cards = {person: project.ask(annotator=person) for person in "abcdefgh"}
    queries = project.labels(every_query=True)
    *quick, slow = queries.filter(arm="none")["annotator"]
    assert len(quick) == 3
    for person in (*quick, slow):
        project.tell(cards[person], "approve", annotator=person)
    label(project, 1, slow)
    with Project.open(project.path) as reopened:
        assert reopened.labels().filter(annotator=slow)["arm"].to_list() == [None, "rotate"]
        assert reopened.trial().answers == 4


def test_no_arm_of_people_gets_more_than_its_share(trial, label):
    project = trial(trial_design="people", trial_answers=12)
    people = [f"person {number}" for number in range(8)]
    for person in people:
        label(project, 1, person)
    cards = {person: project.ask(annotator=person) for person in people}
    arms = dict(project.labels().select("annotator", "arm").rows())
    for person in sorted(people, key=arms.get):
        project.tell(cards[person], "approve", annotator=person)
    assert [arm.answers for arm in project.trial().arms] == [6, 6]


def test_an_answer_that_comes_after_the_last_is_exported_in_no_arm(trial, label):
    project = trial()
    late = project.ask(annotator="bo")
    cards = label(project, 24)
    project.tell(late, "approve", annotator="bo")
    project.retract(cards[0], annotator="ann")
    project.tell(cards[0], "approve", annotator="ann")
    assert in_arms(project)["query_id"].to_list() == [card.id for card in cards]
    assert project.labels().filter(annotator="bo").select("arm", "chance").rows() == [(None, None)]


@pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")
def test_answers_to_withdrawn_rows_leave_the_count_and_are_made_up(trial, label, loans):
    project = trial(trial=["random+none", "random+none"])
    more = {**loans, "ref": [f"n{ref}" for ref in loans["ref"]], "age": [18] * 300}
    project.add_rows(more)
    rows = [project.tell(project.ask(), "approve").row for _ in range(20)]
    kept = sum(row < 300 for row in rows)
    project.withdraw(1)
    assert project.trial().answers == kept < 20
    label(project, 24 - kept)
    assert sum(arm.answers for arm in project.trial().arms) == len(in_arms(project)) == 24


def test_a_fixed_row_that_comes_to_be_held_out_is_asked_no_more(trial, label, truth):
    project = trial(fixed_rows=range(100, 130))
    project.add_outcomes({"row": range(100, 106), "y": truth[100:106]}, label="y")
    assert {card.row for card in label(project, 24)} == set(range(106, 130))
    assert sum(arm.answers for arm in project.trial().arms) == 24
