import json
from unittest.mock import ANY

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from cuedrop import CuedropError, Project
from cuedrop.cli import main

OTHER = {"approve": "decline", "decline": "approve"}


def opine(project, who, labels):
    answers = {"row": list(labels), "said": list(labels.values()), "who": [who] * len(labels)}
    project.import_answers(answers, label="said", annotator="who")


@pytest.fixture
def disputed(start, loans, truth):
    """Ann is right on 100 rows, and Bo says otherwise on 60 of them."""
    data = {**loans, "outcome": [None] * 280 + truth[280:]}
    roles = {"protected": ["age"], "never_show": ["debt"], "truth_column": "outcome"}
    project = start(data=data, id_column="ref", **roles)
    opine(project, "Ann", dict(enumerate(truth[:100])))
    opine(project, "Bo", {row: OTHER[truth[row]] if row < 60 else truth[row] for row in range(70)})
    return project


def test_every_disputed_row_is_listed_whole(disputed, loans, truth):
    pages = [disputed.review(limit=25, offset=offset) for offset in (0, 25, 50)]
    assert [item.row for page in pages for item in page.rows] == list(range(60))
    assert {page.total for page in pages} == {disputed.summary().agreement.disputed} == {60}
    first = pages[0].rows[0]
    assert first.values == {"ref": "00000", "income": "61", "debt": ANY, "home": loans["home"][0]}
    assert [(one.annotator, one.label) for one in first.opinions] == [
        ("Ann", truth[0]),
        ("Bo", OTHER[truth[0]]),
    ]


def test_a_ruling_replaces_the_answers_until_it_is_withdrawn(disputed, loans, truth):
    def trained_on():
        seen = disputed.workspace.snapshot().learner().observations
        return [disputed.settings.classes[code] for code in seen.labels[seen.rows == 3]]

    before = disputed.predict_proba(loans)
    for label in ("approve", "approve", "decline"):
        assert disputed.rule(3, label.upper()).ruling == label
        assert trained_on() == [label]
    with Project.open(disputed.path) as reopened:
        assert [(item.row, item.ruling) for item in reopened.review("ruled").rows] == [(3, label)]
        assert reopened.review().total == 59
    assert disputed.rule(3, None).ruling is disputed.rule(3, None).ruling is None
    assert (disputed.review().total, disputed.review("ruled").total) == (60, 0)
    assert np.array_equal(disputed.predict_proba(loans), before)
    disputed.rule(3, "approve")
    assert trained_on() == ["approve"]


@pytest.mark.parametrize(("holdout", "side"), [(0, "taught"), (1, "held out"), (1, "set aside")])
def test_a_true_outcome_outranks_a_ruling_and_takes_no_new_one(
    start, truth, label, cli, holdout, side
):
    project = start(holdout=holdout)
    rows = [card.row for card in label(project, 20)]
    opine(project, "Ann", {row: truth[row] for row in rows})
    opine(project, "Bo", {row: OTHER[truth[row]] for row in rows})
    for row in rows:
        project.rule(row, OTHER[truth[row]])
    project.add_outcomes({"row": range(300), "y": truth}, label="y")
    consensus = project.consensus()
    assert consensus["label"].to_list() == consensus["outcome"].to_list() == truth
    assert "ruling" not in project.training_set()["origin"]

    row = next(row for row in rows if consensus["split"][row] == side)
    said = f"The true outcome is {truth[row]!r}, which counts instead of your ruling."
    assert said in cli("review", project.path, "--queue", "ruled").out
    assert project.rule(row, None).outcome == truth[row]
    for ruling in OTHER:
        with pytest.raises(CuedropError, match=f"its true outcome is “{truth[row]}”"):
            project.rule(row, ruling)
    assert [project.review(queue).total for queue in ("disputed", "settled")] == [0, 20]

    project.withdraw(project.batches()["batch"][-1])
    assert [item.row for item in project.review().rows] == [row]
    assert set(project.training_set().filter(origin="ruling")["row"]) == set(rows) - {row}


def test_rulings_are_nobodys_labelling(disputed, truth):
    def work():
        summary = disputed.summary()
        counts = summary.answers, summary.class_counts, summary.people, summary.agreement
        return counts, disputed.answers(), disputed.audit(), disputed.progress(), disputed.history()

    before = work()
    for row in range(15):
        disputed.rule(row, truth[row])
    assert work() == before
    assert (disputed.summary().rulings, disputed.insights().answers) == (15, 170)


def test_a_ruling_takes_no_answer_from_a_learner_that_leaves_rulings_out(disputed):
    disputed.rule(3, "approve")
    learner = disputed.workspace.snapshot().learner(lambda record: record.annotator == "Ann")
    assert 3 in learner.observations.rows


@pytest.mark.parametrize("model", ["logistic", ExtraTreesClassifier(20, max_features=None)])
def test_slips_are_the_most_doubted_even_by_a_model_that_memorises(start, loans, truth, model):
    project, by_income = start(model=model), np.argsort(loans["income"][:150]).tolist()
    slips = {by_income[10], by_income[-10]}
    assert project.review("doubted").total == 0
    opine(project, "Ann", {r: OTHER[truth[r]] if r in slips else truth[r] for r in range(150)})
    doubts = [item.doubt for item in project.review("doubted").rows]
    assert slips <= {doubt.row for doubt in doubts[:3]}
    assert [doubt.probability for doubt in doubts] == sorted(doubt.probability for doubt in doubts)
    assert not any(doubt.calibrated for doubt in doubts)
    project.rule(doubts[0].row, doubts[0].label)
    assert doubts[0].row not in [item.row for item in project.review("doubted").rows]


@pytest.mark.parametrize(
    ("row", "label", "words"),
    [
        (-1, "approve", "no row -1"),
        (300, "approve", "from 0 to 299"),
        ("00003", "approve", "position"),
        (3, "maybe", "class 'maybe'"),
        (200, "approve", "no answer to rule on"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused(disputed, row, label, words):
    with pytest.raises(CuedropError, match=words):
        disputed.rule(row, label)
    assert disputed.summary().rulings == 0


def test_the_commands_list_rule_and_report(disputed, capsys):
    def run(command, *flags, code=0):
        with pytest.raises(SystemExit) as ended:
            main([command, str(disputed.path), *flags])
        assert ended.value.code == code
        return "".join(capsys.readouterr())

    listed = run("review", "--limit", "2")
    assert all(part in listed for part in ("Row 1 (00001)", "2 of 60 disputed", "--offset 2"))
    assert "is ruled 'decline'" in run("review", "--row", "1", "--rule", "decline")
    assert json.loads(run("review", "--queue", "ruled", "--json"))["rows"][0]["row"] == 1
    assert "The model would say" in run("review", "--queue", "doubted")
    assert "--row N" in run("review", "--rule", "decline", code=2)

    insights, status = disputed.insights(), run("status")
    assert insights.evaluation.verdict in status
    assert insights.stopping.advice in status
    figures = json.loads(run("status", "--json"))
    assert figures["summary"]["rulings"] == 1
    assert figures["insights"]["evaluation"]["rows"] == 10
    assert [finding["annotator"] for finding in figures["insights"]["audit"]] == ["Ann", "Bo"]
    assert "no ruling now" in run("review", "--row", "1", "--withdraw")


def test_a_row_comes_with_the_models_reasons(start, loans, truth, cli):
    project = start(model="annotator-aware")
    opine(project, "Ann", dict(enumerate(truth[:100])))
    richest = int(np.argmax(loans["income"][:100]))
    opine(project, "Bo", {richest: "decline"})
    (item,) = project.review().rows
    reason = f"income {loans['income'][richest]:g} is very high"
    assert (item.prediction, item.reasons[0]) == ("approve", reason)
    assert f"The model's reasons for 'approve': {reason}" in cli("review", project.path).out
    assert project.review(reasons=False).rows[0].reasons == ()

    project.configure(struck=["income"])
    assert not any("income" in one for one in project.review().rows[0].reasons)
    project.configure(struck=[], model="boosting")
    assert project.review().rows[0].reasons == ()
    assert "gives no reasons" in cli("review", project.path).out
