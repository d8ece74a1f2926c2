import pytest


@pytest.fixture
def checked(start, loans, truth):
    outcome = truth[:100] + [None] * 200
    return start(data={**loans, "outcome": outcome}, truth_column="outcome", spot_checks=0.25)


def test_a_share_of_each_persons_rows_have_a_known_outcome(checked, label):
    rows = {name: [card.row for card in label(checked, 40, name)] for name in ("ann", "bob")}
    turns = {name: [at for at, row in enumerate(rows[name]) if row < 100] for name in rows}
    assert [[at // 4 for at in own] for own in turns.values()] == [list(range(10))] * 2
    assert turns["ann"] != turns["bob"]
    assert len(set(rows["ann"])) == 40


def test_they_tell_a_careful_person_from_a_contrary_one(checked, label, truth):
    label(checked, 20, "ann")
    for _ in range(20):
        card = checked.ask(annotator="bob")
        assert "outcome" not in card.columns
        wrong = "decline" if truth[card.row] == "approve" else "approve"
        checked.tell(card, wrong, annotator="bob")
    assert [person.accuracy.value for person in checked.summary().people] == [1, 0]
