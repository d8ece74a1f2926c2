from collections import Counter

import pytest

from cuedrop import CuedropError
from cuedrop.projects import DoneError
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
