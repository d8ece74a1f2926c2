import pytest


def test_each_person_is_counted(start):
    project = start(always_show=["home"], id_column="ref", budget=9)
    project.owner_token()
    project.invite("idle")
    cards = []
    for seconds in (1, 2, 9):
        cards.append(project.ask(annotator="ann"))
        project.tell(cards[-1], "approve", annotator="ann", seconds=seconds)
    cards.append(project.skip(project.ask(annotator="ann"), annotator="ann"))
    cards.append(project.ask(annotator="ann"))
    idle, ann = project.summary().people
    assert (idle.name, idle.has_link, idle.hidden_share) == ("idle", True, None)
    assert (ann.answered, ann.skipped, ann.pending, ann.budget) == (3, 1, 1, 9)
    assert (ann.class_counts, ann.median_seconds) == ({"approve": 3, "decline": 0}, 2)
    assert ann.hidden_share == pytest.approx(sum(len(card.hidden) for card in cards) / (5 * 3))
    (latest,) = project.answers(limit=1)
    assert (latest.id, latest.key) == (3, f"{cards[2].row:05}")


def test_agreement_notes_where_the_masks_differed(start):
    project = start(id_column="ref")
    opinions = [
        (0, "ann", "approve", "[]"),
        (0, "bob", "approve", "[]"),
        (1, "ann", "decline", "[]"),
        (1, "bob", "decline", '["age"]'),
        (2, "ann", "approve", "[]"),
        (2, "bob", "decline", '["debt"]'),
        (3, "ann", "approve", '["age"]'),
        (3, "bob", "approve", '["age"]'),
        (4, "ann", "approve", "[]"),
        (4, "ann", "decline", "[]"),
    ]
    data = dict(zip(("row", "who", "said", "hidden"), zip(*opinions, strict=True), strict=True))
    project.import_answers(data, label="said", annotator="who")
    found = project.summary().agreement
    assert (found.rows, found.pairs, found.agreed) == (4, 4, 3)
    assert (found.same_mask_pairs, found.same_mask_agreed) == (2, 2)
    chance = (5 / 8) ** 2 + (3 / 8) ** 2
    assert found.kappa == pytest.approx((3 / 4 - chance) / (1 - chance))
    assert found.disputed == 1
    assert [row.key for row in project.review().rows] == ["00002"]
