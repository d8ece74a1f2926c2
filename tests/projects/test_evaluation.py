"""The scores on held-out outcomes, checked against scikit-learn's."""

import pickle

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from cuedrop import CuedropError, Project
from cuedrop.projects.analysis.scores import curves
from cuedrop.projects.analysis.scores.curves import Stage
from cuedrop.projects.analysis.scores.stopping import advise


@pytest.fixture
def noisy(loans):
    """About one in five is declined: those on a low income, give or take."""
    luck = np.random.default_rng(1).normal(0, 10, 300)
    return np.where(loans["income"] + luck < 27, "decline", "approve")


@pytest.fixture
def known(start, loans, noisy):
    """Start a project in which the first 150 rows have an outcome."""

    def create(count=150, **settings):
        outcome = [*noisy[:count].tolist(), *[None] * (300 - count)]
        data = {**loans, "outcome": outcome}
        return start(data=data, truth_column="outcome", id_column="ref", **settings)

    return create


def split(project):
    with project.workspace.store.reading() as history:
        return sorted(history.outcomes.taught), sorted(history.outcomes.held_out)


def opine(project, labels, rows=range(150, 300), who="ann"):
    answers = {"row": list(rows), "said": [str(labels[row]) for row in rows]}
    project.import_answers(answers | {"who": [who] * len(rows)}, label="said", annotator="who")


def test_the_scores_and_rivals_are_those_of_the_held_out_rows(known, loans, noisy):
    project = known(costs={"decline": 3})
    opine(project, noisy)
    found, (taught, held_out) = project.insights().evaluation, split(project)
    declined, chances = noisy[held_out] == "decline", project.predict_proba(loans)[held_out, 1]
    flagged = chances > 1 / 4
    assert (found.rows, found.metric) == (len(held_out), "cost")
    assert {name: score.value for name, score in found.scores.items()} == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(declined, flagged),
            "balanced_accuracy": metrics.balanced_accuracy_score(declined, flagged),
            "roc_auc": metrics.roc_auc_score(declined, chances),
            "average_precision": metrics.average_precision_score(declined, chances),
            "brier": metrics.brier_score_loss(declined, chances),
            "cost": np.mean(3 * (declined & ~flagged) + (flagged & ~declined)),
        }
    )
    assert found.classes["decline"].recall.value == metrics.recall_score(declined, flagged)
    assert found.thresholds["decline"][25].cost == pytest.approx(found.scores["cost"].value)
    assert sum(one.rows for one in found.calibration["decline"]) == len(held_out)
    for name, members, order in [("decline", declined, -chances), ("approve", ~declined, chances)]:
        ten = found.top[name][1]
        expected = 10, members[order.argsort()[:10]].mean(), members.mean()
        assert (ten.k, ten.precision.value, ten.base_rate) == expected

    commonest, alone = found.rivals
    assert commonest.scores["cost"] == pytest.approx(3 * declined.mean())
    features = project.workspace.setup.learner.encode(loans)
    plain = LogisticRegression(tol=1e-9).fit(features[taught], noisy[taught])
    theirs = plain.predict_proba(features[held_out])[:, 1]
    brier = metrics.brier_score_loss(declined, theirs)
    assert alone.scores["brier"] == pytest.approx(brier, abs=1e-4)
    assert found.verdict.startswith(f"On {found.rows} held-out rows, the model beats always")
    assert f"beat the {len(taught)} taught outcomes alone" in found.verdict


def test_the_outcomes_alone_do_without_a_struck_attribute_too(known, loans, noisy):
    project = known(struck=["income"])
    outcomes = project.workspace.snapshot().history.outcomes
    taught, held_out, noisy = sorted(outcomes.taught), sorted(outcomes.held_out), np.array(noisy)
    features = project.workspace.setup.learner.encode(loans)[:, 1:]  # The first is the income.
    plain = LogisticRegression(tol=1e-9).fit(features[taught], noisy[taught])
    theirs = plain.predict_proba(features[held_out])[:, 1]
    brier = metrics.brier_score_loss(noisy[held_out] == "decline", theirs)
    alone = project.insights().evaluation.rivals[-1]
    assert alone.scores["brier"] == pytest.approx(brier, abs=1e-4)


def test_a_model_that_has_only_just_come_is_not_called_poor():
    stage = Stage(np.array([0, 1]), None)
    assert "too new" in advise({0: None, 50: None, 100: stage}, ["a", "b"], None).advice
    assert "no model yet" in advise({0: None, 50: None, 100: None}, ["a", "b"], None).advice


def test_costs_that_favour_the_rare_class_bring_a_harder_rival(known):
    rivals = known(costs={"decline": 50}).insights().evaluation.rivals
    assert [rival.name for rival in rivals] == ["commonest", "cheapest", "outcomes_alone"]
    assert rivals[1].scores["cost"] == pytest.approx(rivals[0].scores["accuracy"])


def test_two_rows_prove_nothing(known, noisy):
    project = known(count=2, holdout=1.0)
    opine(project, noisy)
    found = project.insights()
    accuracy = found.evaluation.scores["accuracy"]
    assert (accuracy.value, round(accuracy.low, 2)) == (1, 0.34)
    assert "On 2 held-out rows, the model does not" in found.evaluation.verdict
    assert "So few rows say little" in found.evaluation.verdict
    assert found.calibrated is False


def test_scores_are_broken_down_by_protected_columns(known, loans, noisy):
    loans["home"][:40] = [None] * 40
    project = known(protected=["home", "age"])
    groups, rows = project.insights().evaluation.groups, split(project)[1]
    frame = pl.DataFrame(loans).with_columns(right=project.predict(loans) == noisy)[rows]
    by_home = frame.group_by(pl.col("home").fill_null("(blank)")).agg(pl.mean("right"))
    found = {group.name: group.scores["accuracy"].value for group in groups["home"]}
    assert found == pytest.approx(dict(by_home.rows()))
    assert (len(groups["age"]), sum(group.rows for group in groups["age"])) == (4, len(rows))
    for group in groups["age"]:
        inside = frame.filter(pl.col("age").is_between(*map(int, group.name.split(" to "))))
        assert group.scores["accuracy"].value == pytest.approx(inside["right"].mean())


def test_the_curve_ends_in_the_scores_on_screen(known, noisy):
    project = known(holdout=1.0)
    with pytest.raises(CuedropError, match="needs a model"):
        project.curve()
    opine(project, noisy)
    found, last = project.insights().evaluation, project.curve().row(-1, named=True)
    assert (last["answers"], last["held_out_rows"]) == (150, 150)
    assert last["roc_auc"] == found.scores["roc_auc"].value
    assert last["recall_decline"] == found.classes["decline"].recall.value
    assert last["commonest_accuracy"] == np.mean(noisy[:150] == "approve")


def test_one_more_answer_or_ruling_refits_no_earlier_point(known, noisy, monkeypatch):
    project, refits, refit = known(), [], curves._refit
    opine(project, noisy, range(150, 293))
    project.insights()
    monkeypatch.setattr(curves, "_refit", lambda *given: refits.append(1) or refit(*given))
    opine(project, noisy, [293])
    project.rule(150, "decline")
    assert (project.insights().curve[-1].answers, refits) == (144, [])


def test_kept_insights_are_those_of_a_fresh_start(known, loans, noisy):
    project = known(count=40, hiding="adaptive")
    opine(project, noisy, range(150, 158))
    new_rows = {name: column[:20] for name, column in loans.items()} | {"ref": range(1000, 1020)}
    for change in (
        lambda: project.rule(151, "decline" if noisy[151] == "approve" else "approve"),
        lambda: opine(project, noisy, range(160, 164), who="bo"),
        lambda: project.rule(151, None),
        lambda: project.add_outcomes({"row": range(200, 230), "o": noisy[200:230]}, label="o"),
        lambda: project.add_rows(new_rows, alike="new"),
        lambda: project.configure(costs={"decline": 4}),
    ):
        before = project.insights()
        change()
        with Project.open(project.path) as fresh:
            assert pickle.loads(pickle.dumps(project.insights())) == fresh.insights() != before


@pytest.mark.parametrize("model", ["boosting", KNeighborsClassifier(7)])
def test_a_model_without_weights_is_scored_too(known, noisy, model):
    project = known(model=model, holdout=1.0)
    opine(project, noisy, range(150, 175))
    found = project.insights()
    assert (found.weights, found.curve[-1].answers, found.evaluation.rows) == ({}, 25, 150)


def test_each_person_is_measured_on_the_rows_whose_outcome_is_known(known, noisy):
    project = known()
    opine(project, noisy, range(140, 170))
    opine(project, ["approve"] * 300, range(100), who="bo")
    opine(project, noisy, range(200, 210), who="cy")
    ann, bo, cy = (person.accuracy for person in project.summary().people)
    assert (ann.value, ann.count, round(ann.low, 2)) == (1, 10, 0.72)
    assert (bo.value, bo.count, cy) == (np.mean(noisy[:100] == "approve"), 100, None)


def test_a_settled_model_that_loses_to_the_commonest_class_is_not_told_to_stop(known, loans):
    project = known(holdout=1.0, hiding="none")
    by_age = ["decline" if age > 45 else "approve" for age in loans["age"]]
    rows = sorted(range(150, 300), key=lambda row: abs(loans["age"][row] - 45.5))
    opine(project, by_age, rows)
    found = project.insights()
    assert found.stopping.changed <= 0.02
    assert not found.stopping.settled
    assert "no better than always answering “approve”" in found.stopping.advice
    assert "is worse than always answering “approve”" in found.evaluation.verdict
    assert "a rough base rate, the costs of mistakes or more outcomes may" in found.stopping.advice
    project.configure(costs={"approve": 1.1})
    assert "a rough base rate or more outcomes may" in project.insights().stopping.advice
    project.configure(base_rate={"decline": 0.4})
    assert "do not help, more outcomes may" in project.insights().stopping.advice


@pytest.mark.parametrize(("now", "settled"), [(30, False), (21, True), (0, False)])
def test_a_rare_class_must_settle_too(now, settled):
    """Of 1,000 rows, 20 were given the rare class. No case changes more than 2% of them all."""
    flagged = {50: 20, 100: now}
    stages = {n: Stage((np.arange(1000) < rare).astype(int), None) for n, rare in flagged.items()}
    stopping = advise(stages, ["no", "yes"], unbeaten=None)
    assert (stopping.settled, "“yes”" in stopping.advice) == (settled, True)
