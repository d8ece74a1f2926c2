from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from cuedrop import CuedropError
from cuedrop.projects import ConflictError, DoneError
from cuedrop.tables import as_table

ROWS = [3, 14, 15, 92, 65, 35, 89, 79]


def test_everyone_gets_the_fixed_rows_in_an_order_of_their_own(start, label):
    project = start(fixed_rows=ROWS)
    ann, bo = ([card.row for card in label(project, 8, name)] for name in ("ann", "bo"))
    assert sorted(ann) == sorted(bo) == sorted(ROWS)
    assert ann != bo
    with pytest.raises(DoneError, match="all 8 rows"):
        project.ask(annotator="ann")
    assert [card.row for card in label(start("again", fixed_rows=ROWS), 8, "bo")] == bo


def test_a_fixed_row_comes_back_if_it_was_left_but_not_if_it_was_skipped(start, label, wait):
    project = start(fixed_rows=ROWS)
    skipped = project.skip(project.ask(annotator="ann"), annotator="ann")
    left = project.ask(annotator="ann")
    wait(60)
    label(project, 1, "bo")
    rest = [card.row for card in label(project, 7)]
    assert rest[0] == left.row
    assert {*rest, skipped.row} == set(ROWS)


@pytest.mark.parametrize(
    "rows", [["00014", "00003"], as_table({"ref": ["00014", "00003"]}), as_table({"row": [14, 3]})]
)
def test_fixed_rows_may_be_named_by_id_or_by_a_table(start, rows):
    assert start(fixed_rows=rows, id_column="ref").settings.fixed_rows == (3, 14)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fixed_rows": [300]}, "no row 300"),
        ({"fixed_rows": [-1]}, "no row -1"),
        ({"fixed_rows": ["x"], "id_column": "ref"}, "'x'"),
        ({"fixed_rows": [1], "overlap": 2}, "everyone"),
        ({"overlap": 0}, "whole number from 1"),
    ],
)
def test_rows_that_cannot_be_given_are_refused(start, settings, message):
    with pytest.raises(CuedropError, match=message):
        start(**settings)


def test_each_row_goes_to_as_many_people_as_the_overlap(start, truth):
    project, people = start(overlap=3), ["ann", "bo", "cy", "di"]
    for _ in range(9):
        cards = {person: project.ask(annotator=person) for person in people}
        for person, card in cards.items():
            project.tell(card, truth[card.row], annotator=person)
    labels = project.labels()
    assert labels.n_unique(["row", "annotator"]) == 36
    assert set(Counter(labels["row"]).values()) == {3}


def test_a_share_of_the_rows_can_have_the_overlap(start, label):
    project = start(overlap=3, second_opinion=0.25)
    for person, count in (("ann", 20), ("bo", 5), ("cy", 5)):
        label(project, count, person)
    assert Counter(Counter(project.labels()["row"]).values()) == {1: 15, 3: 5}


def test_a_trials_arms_share_the_overlap(trial, label, loans, truth):
    """Both arms have to choose among the same four rows, which can take twelve answers."""
    data = {**loans, "repaid": truth[:296] + [None] * 4}
    project = trial(data=data, overlap=3, trial_answers=12)
    for person in "abcdefghijkl":
        label(project, 1, person)
    assert Counter(project.labels()["row"]) == dict.fromkeys(range(296, 300), 3)


@pytest.mark.parametrize("is_skipped", [False, True])
def test_a_row_that_was_given_up_is_taken_back_only_while_it_has_room(
    start, label, wait, is_skipped
):
    project = start(overlap=3)
    label(project, 1, "cy")
    ann, bo = (project.ask(annotator=person) for person in ("ann", "bo"))
    if is_skipped:
        project.skip(ann, annotator="ann")
        project.skip(bo, annotator="bo")
    wait(60)
    assert label(project, 1, "di")[0].row == ann.row == bo.row
    project.tell(ann, "approve", annotator="ann")
    with pytest.raises(ConflictError, match="enough other people"):
        project.tell(bo, "approve", annotator="bo")
    if is_skipped:
        with pytest.raises(ConflictError, match="enough other people"):
            project.retract(bo, annotator="bo")
    assert project.labels()["row"].to_list() == [ann.row] * 3


@pytest.mark.parametrize("in_trial", [False, True])
def test_no_order_of_skips_undoing_and_waiting_gives_a_row_a_fourth_answer(
    start, trial, wait, in_trial
):
    project = trial(overlap=3, trial_answers=200) if in_trial else start(overlap=3)
    rng, cards = Random(0), {person: [] for person in "abcde"}
    for _ in range(250):
        person = rng.choice("abcde")
        cards[person].append(project.ask(annotator=person))
        card, luck = rng.choice(cards[person][-3:]), rng.random()
        with suppress(ConflictError):
            if luck < 0.6:
                project.tell(card, "approve", annotator=person)
            elif luck < 0.9:
                (project.skip if luck < 0.75 else project.retract)(card, annotator=person)
            else:
                wait(60)
    assert max(Counter(project.labels()["row"]).values()) == 3
