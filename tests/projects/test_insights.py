import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cuedrop import CuedropError, audit_decisions
from cuedrop.projects import DoneError, Project
from cuedrop.projects.analysis import auditor


@pytest.fixture
def known(start, loans, truth):
    """The first 100 rows have a known outcome, spelled carelessly."""
    outcome = [f"{name.upper()} " for name in truth[:100]] + ["", "n/a"] * 100
    return start(data={**loans, "outcome": outcome}, truth_column="outcome", holdout=0.9)


def held_out(project):
    with project.workspace.store.reading() as history:
        return list(history.outcomes.held_out)


def test_known_rows_are_never_asked_and_the_truth_is_never_shown(known, label):
    cards = label(known, 200)
    with pytest.raises(DoneError):
        known.ask(annotator="ann")
    assert sorted(card.row for card in cards) == list(range(100, 300))
    assert not any("outcome" in (*card.columns, *card.display) for card in cards)
    assert not any("outcome" in feature for feature in known.insights().weights)
    assert (known.summary().taught, known.summary().held_out) == (10, 90)


def test_opinions_on_held_out_rows_do_not_reach_the_model(known, loans):
    before = known.predict_proba(loans)
    known.import_answers({"row": held_out(known), "said": ["approve"] * 90}, label="said")
    assert np.array_equal(known.predict_proba(loans), before)
    assert known.ask().id == 91


def test_the_curve_is_the_accuracy_that_the_model_had(known, loans, truth, label):
    rows, seen = held_out(known), {}
    for count in range(0, 25, 5):
        seen[count] = np.mean((known.predict(loans) == truth)[rows])
        assert {point.answers: point.scores["accuracy"] for point in known.insights().curve} == seen
        label(known, 5)


def test_cached_insights_follow_a_changed_answer(known, label):
    cards = label(known, 20)
    before = known.insights()
    assert known.insights() is before
    for card in cards[:10]:
        known.revise(card, "decline" if card.label == "approve" else "approve", annotator="ann")
    with Project.open(known.path) as fresh:
        assert known.insights().curve == fresh.insights().curve != before.curve


def test_the_audit_is_that_of_the_export_and_is_redone_only_for_who_answered(start, label):
    project = start()
    label(project, 15, "Person 10")
    label(project, 12, "person 9")
    before = project.insights().audit
    label(project, 1, "person 9")
    after = project.insights().audit
    assert after["Person 10"] is before["Person 10"]
    assert after == audit_decisions(project.labels(), label="label")


def test_an_outcome_that_nobody_has_answered_counts_as_a_miss(start):
    project = start(classes=["a", "b", "c"])
    project.import_answers({"row": [0, 1], "said": ["a", "b"]}, label="said")
    project.add_outcomes({"row": [0], "truth": ["c"]}, label="truth")
    assert project.insights().audit[0].accuracy.value == 0


def test_a_truth_column_must_leave_something_to_ask(start, loans, truth):
    with pytest.raises(CuedropError, match="nothing to ask"):
        start(data={**loans, "outcome": truth}, truth_column="outcome")


def test_a_new_project_has_nothing_to_show(start):
    found = start().insights()
    assert (found.audit, found.weights, found.curve) == (None, {}, ())
    assert not found.stopping.settled


def test_a_steady_one_cue_annotator_is_found_out_and_told_to_stop(start, label):
    project = start(hiding="none")
    label(project, 150)
    found = project.insights()
    assert (found.audit["ann"].top_cue, found.audit["ann"].verdict) == ("income", "one-cue")
    assert min(found.weights, key=found.weights.get) == "income"
    assert found.stopping.settled


def test_the_advice_says_whose_habit_is_known(start, label, truth):
    project = start(hiding="none")
    label(project, 90)
    found = project.insights().stopping
    assert (found.settled, found.known) == (False, {"ann": True})
    assert found.advice.endswith(
        "their habit is known. Someone new, or true outcomes, would teach more."
    )
    label(project, 5, "bo")
    project.state_cues({"decline": {"debt": "high"}}, "cy")
    found = project.insights().stopping
    assert found.known == {"ann": True, "bo": False, "cy": False}
    assert found.advice.endswith(
        "from ann would teach little, since their habit is known. Ask bo and cy."
    )


def test_the_interview_alone_is_a_rival_before_any_answer_and_after(known, loans, truth, label):
    known.state_cues({}, "cy")
    assert "interview" not in known.insights().evaluation.verdict
    known.state_cues({"approve": {"age": "high"}}, "ann")
    rows = held_out(known)
    by_age = roc_auc_score([truth[row] == "approve" for row in rows], np.take(loans["age"], rows))
    for answers in (0, 30):
        label(known, answers)
        found = known.insights().evaluation
        assert found.rivals[-1].name == "interview_alone"
        assert found.rivals[-1].scores["roc_auc"] == pytest.approx(by_age)
        assert known.curve()["interview_alone_roc_auc"].unique().item() == pytest.approx(by_age)
    assert found.verdict.count("beats the interview alone") == 2


def test_a_statement_alone_gives_a_curve_of_one_point(start, loans, truth):
    table = {**loans, "outcome": truth[:100] + [None] * 200}
    project = start(data=table, truth_column="outcome", holdout=1.0, hiding="adaptive")
    project.state_cues({"approve": {"income": "high"}})
    curve = project.curve().select("answers", "roc_auc", "interview_alone_roc_auc")
    assert curve.rows() == [(0, 1, 1)]


@pytest.mark.parametrize("model", ["annotator-aware", "logistic"])
def test_cached_insights_follow_statements_and_skips(known, label, model):
    known.configure(model=model)
    label(known, 12)
    seen = [known.insights()]
    for change in (
        lambda: known.state_cues({"approve": {"age": "high"}}, "ann"),
        lambda: known.state_cues({"approve": {"age": "low"}}, "ann"),
        lambda: known.state_cues({"approve": {"debt": "low"}}, "bo"),
        lambda: [known.skip(known.ask(annotator="ann"), annotator="ann") for _ in range(6)],
        lambda: known.state_cues({}, "ann"),
    ):
        change()
        seen.append(known.insights())
        with Project.open(known.path) as fresh:
            assert seen[-1] == fresh.insights()
    assert len({found.audit["ann"].stated for found in seen}) == 3


@pytest.mark.parametrize("decline_share", [0.5, 0.02])
def test_answers_that_say_nothing_never_settle(start, decline_share):
    project, rng = start(hiding="none", sampler="random"), np.random.default_rng(1)
    for _ in range(120):
        project.tell(project.ask(), "decline" if rng.random() < decline_share else "approve")
    assert not project.insights().stopping.settled


def test_answering_goes_on_while_an_audit_runs(start, label, monkeypatch):
    project, began, finish = start(), threading.Event(), threading.Event()
    label(project, 3)

    def slow_audit(*_, **__):
        began.set()
        assert finish.wait(30)

    monkeypatch.setattr(auditor, "examine", slow_audit)
    with ThreadPoolExecutor(1) as threads:
        working = threads.submit(project.insights)
        assert began.wait(30)
        label(project, 3)
        assert project.summary().answers == 6
        finish.set()
        assert working.result().answers == 3
