import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from cuedrop import CuedropError, Learner
from cuedrop.projects import ConflictError, DoneError, NotYoursError, Project
from cuedrop.projects.labelling.progress import Progress


def test_a_project_asks_what_a_learner_would(start, loans, truth, label):
    learner = Learner(loans, ["approve", "decline"], hiding="rotate", seed=3)
    for card in label(start(seed=3), 30):
        query = learner.ask("ann")
        assert (card.row, card.hidden, card.display) == (query.row, query.hidden, query.display)
        learner.tell(query, truth[query.row])


def test_a_reload_or_a_restart_gives_the_same_card(start):
    project = start()
    card = project.ask(annotator="ann")
    assert card.hidden
    assert project.ask(annotator="ann") == card
    project.close()
    with Project.open(project.path) as again:
        assert again.ask(annotator="ann") == card


def act(project, truth, rng):
    name = rng.choice(["ann", "bob"])
    card = project.ask(annotator=name)
    earlier = project.history(annotator=name)
    match rng.choice(["tell"] * 4 + ["skip", "reveal", "retract", "revise"]):
        case "tell":
            project.tell(card, truth[card.row], annotator=name)
        case "skip":
            project.skip(card, annotator=name)
        case "reveal":
            project.reveal(card, annotator=name)
        case "retract" if earlier:
            project.retract(earlier[0], annotator=name)
        case "revise" if earlier and earlier[-1].label:
            project.revise(earlier[-1], "decline", annotator=name)
    return card


@pytest.mark.parametrize("hiding", ["adaptive", "dropout"])
def test_reopening_at_every_step_continues_as_an_unbroken_run(start, truth, hiding):
    unbroken, broken = (start(name, hiding=hiding, second_opinion=0.2) for name in "ab")
    broken.close()
    for step in range(120):
        with Project.open(broken.path) as resumed:
            card = act(resumed, truth, random.Random(step))
        assert card == act(unbroken, truth, random.Random(step))


def test_telling_twice_saves_once_and_another_label_conflicts(start):
    project = start()
    card = project.ask()
    assert project.tell(card, "approve") == project.tell(card.id, " Approve")
    with pytest.raises(ConflictError, match="already answered 'approve'"):
        project.tell(card, "decline")
    assert project.labels().select("label", "revisions").rows() == [("approve", "[]")]


def test_a_refused_answer_leaves_no_trace(start):
    project = start()
    card = project.ask()
    with pytest.raises(CuedropError, match="Did you mean 'approve'"):
        project.tell(card, "aprove")
    with pytest.raises(CuedropError, match="Shorten"):
        project.tell(card, "approve", note="x" * 10_001)
    with pytest.raises(CuedropError, match="0 seconds or more"):
        project.tell(card, "approve", seconds=float("nan"))
    assert project.ask() == card


@pytest.mark.parametrize("method", ["card", "tell", "revise", "retract", "skip", "reveal", "note"])
@pytest.mark.parametrize("query", [1, 0, -1, 99])
def test_nobody_reaches_another_persons_query(start, method, query):
    project = start()
    card = project.ask(annotator="ann")
    text = ["approve"] if method in ("tell", "revise", "note") else []
    with pytest.raises(NotYoursError):
        getattr(project, method)(query, *text, annotator="bob")
    assert project.ask(annotator="ann") == card


def test_undo_brings_back_the_earlier_card_and_then_the_later(start):
    project = start()
    first = project.ask()
    project.tell(first, "approve")
    second = project.ask()
    assert project.retract(first) == project.retract(first) == project.ask() == first
    project.tell(first, "decline")
    assert project.ask() == second
    assert [(card.id, card.label) for card in project.history()] == [(1, "decline")]


def test_a_skipped_row_goes_only_to_others_until_the_skip_is_undone(start):
    project = start(data={"income": [1, 2], "debt": [4, 3]})
    skipped = project.skip(project.ask(annotator="ann"), annotator="ann", note="unclear")
    project.tell(project.ask(annotator="ann"), "approve", annotator="ann")
    with pytest.raises(DoneError) as done:
        project.ask(annotator="ann")
    assert done.value.reason == "pool"
    assert project.ask(annotator="bob").row == skipped.row
    project.tell(project.ask(annotator="bob"), "approve", annotator="bob")
    project.retract(skipped, annotator="ann")
    assert project.ask(annotator="ann").note == "unclear"


def test_a_reveal_shows_all_but_the_never_shown(start):
    project = start(never_show=["AGE"], exclude=["home"], always_show=["debt"])
    while not (card := project.ask()).can_reveal:
        project.skip(card)
    assert card.columns == ("ref", "income", "debt", "age")
    assert (card.hidden, set(card.shown)) == (("income", "age"), {"ref", "debt"})
    seen = project.reveal(card)
    assert (seen.hidden, seen.revealed, seen.can_reveal) == (("age",), True, False)
    assert list(seen.display) == ["ref", "income", "debt"]
    assert project.ask() == seen


def test_an_answer_cannot_be_revealed_afterwards(start, label):
    project = start()
    masked = next(card for card in label(project, 5) if card.hidden)
    with pytest.raises(ConflictError, match="Undo"):
        project.reveal(masked, annotator="ann")


def test_the_model_trains_on_what_was_revealed(start, loans, truth):
    project, plain = start(), Learner(loans, ["approve", "decline"], hiding="none")
    for _ in range(20):
        card = project.reveal(project.ask())
        project.tell(card, truth[card.row])
        plain.tell(plain.ask(row=card.row), truth[card.row])
    assert project.predict_proba(loans) == pytest.approx(plain.predict_proba(loans), abs=1e-6)


def test_each_person_has_a_budget_that_can_be_raised(start, label):
    project = start(budget=2)
    project.skip(project.ask(annotator="ann"), annotator="ann")
    label(project, 2)
    with pytest.raises(DoneError) as done:
        project.ask(annotator="ann")
    assert done.value.reason == "budget"
    label(project, 2, "bob")
    project.configure(budget=3)
    label(project, 1)
    assert project.progress(annotator="ann") == Progress("ann", answered=3, skipped=1, budget=3)


def test_an_abandoned_row_comes_back_and_a_late_answer_is_kept(start, wait):
    project = start(data={"income": [1, 2], "debt": [4, 3]})
    project.tell(project.ask(), "approve")
    left = project.ask(annotator="ann")
    wait(29)
    with pytest.raises(DoneError):
        project.ask(annotator="bob")
    wait(2)
    taken = project.ask(annotator="bob")
    assert taken.row == left.row
    project.tell(left, "approve", annotator="ann")
    project.tell(taken, "decline", annotator="bob")
    assert project.labels()["annotator"].to_list() == ["owner", "ann", "bob"]


def test_coming_back_to_a_row_keeps_it_and_restarts_its_clock(start, wait):
    project = start()
    card = project.ask(annotator="ann")
    wait(600)
    assert project.ask(annotator="ann") == card
    wait(1)
    project.ask(annotator="bob")
    assert project.card(card, annotator="ann").status == "pending"
    project.tell(card, "approve", annotator="ann")
    assert 60 <= project.labels()["seconds"].item() < 600


def test_the_set_share_of_rows_gets_a_second_opinion_from_someone_else(start, label):
    project = start(second_opinion=0.25)
    cards = label(project, 20)
    assert len({card.row for card in cards}) == 20
    for _ in range(40):
        cards += label(project, 1, "bob") + label(project, 1, "ann")
    assert Counter(Counter(card.row for card in cards).values()) == {1: 60, 2: 20}
    assert len({(card.row, card.annotator) for card in cards}) == 100


def test_threads_and_other_connections_never_share_a_row(start, label):
    project = start()
    with Project.open(project.path) as other, ThreadPoolExecutor(8) as threads:
        work = [threads.submit(label, [project, other][n % 2], 15, f"p{n}") for n in range(8)]
        cards = [card for done in work for card in done.result()]
    assert len({card.row for card in cards}) == 120
    assert sorted(card.id for card in cards) == project.labels()["query_id"].to_list()


def test_a_row_that_comes_back_to_the_same_person_is_answered_once(start, wait):
    project = start(data={"x": [1, 2]})
    old = project.ask(annotator="ann")
    project.ask(annotator="bob")
    wait(60)
    project.skip(project.ask(annotator="cy"), annotator="cy")
    again = [project.ask(annotator="ann")]
    if again[0].row != old.row:
        project.skip(again[0], annotator="ann")
        again.append(project.ask(annotator="ann"))
    project.tell(old, "approve", annotator="ann")
    with pytest.raises(ConflictError, match="already answered"):
        project.tell(again[-1], "decline", annotator="ann")
    assert project.labels()["label"].to_list() == ["approve"]


def test_a_skip_stands_while_another_holds_the_row_or_the_budget_is_used(start):
    project = start(data={"x": [1, 2]}, budget=1)
    skipped = project.skip(project.ask(annotator="ann"), annotator="ann")
    project.tell(project.ask(annotator="ann"), "approve", annotator="ann")
    with pytest.raises(ConflictError, match="budget is used"):
        project.retract(skipped, annotator="ann")
    project.ask(annotator="bob")
    with pytest.raises(ConflictError, match="with someone else"):
        project.retract(skipped, annotator="ann")


@pytest.mark.parametrize("reveal_first", [True, False])
def test_what_was_seen_of_a_row_stays_seen(start, wait, reveal_first):
    project = start(data={name: [1, 2] for name in "abcdefgh"}, classes=["no", "yes"])
    old = project.ask(annotator="ann")
    project.tell(project.ask(annotator="bob"), "no", annotator="bob")
    wait(31)
    project.skip(project.ask(annotator="bob"), annotator="bob")
    if reveal_first:
        project.reveal(old, annotator="ann")
    new = project.ask(annotator="ann")
    assert (new.row, new.hidden) == (old.row, () if reveal_first else old.hidden)
    assert old.hidden
    assert new.id != old.id
    project.reveal(old, annotator="ann")
    project.tell(new, "yes", annotator="ann")
    assert project.labels().filter(annotator="ann").select("hidden", "revealed").rows() == [
        ("[]", True)
    ]


def test_an_answer_undone_over_a_lowered_budget_comes_back(start, label):
    project = start()
    last = label(project, 3)[-1]
    project.configure(budget=1)
    project.retract(last, annotator="ann")
    assert project.ask(annotator="ann").id == last.id


def test_no_answer_passes_the_budget(start, label):
    project = start(budget=2)
    skipped = project.skip(project.ask(annotator="ann"), annotator="ann")
    last = label(project, 2)[-1]
    with pytest.raises(DoneError, match="All 2 answers"):
        project.tell(skipped, "approve", annotator="ann")
    project.retract(last, annotator="ann")
    project.tell(skipped, "approve", annotator="ann")
    with pytest.raises(DoneError, match="All 2 answers"):
        project.tell(last, "approve", annotator="ann")
    with pytest.raises(DoneError):
        project.ask(annotator="ann")
    assert project.progress(annotator="ann").answered == 2
