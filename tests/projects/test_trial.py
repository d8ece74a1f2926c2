import json

import polars as pl
import pytest

from cuedrop import CuedropError
from cuedrop.cli import main
from cuedrop.projects import DoneError, Project
from cuedrop.projects.exchange.shared_queue import SharedQueue


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return stopped.value.code


def test_nothing_is_compared_until_the_last_planned_answer(trial, label):
    project = trial()
    label(project, 12, "ann")
    label(project, 11, "bo")
    running = project.trial()
    assert (running.verdict, running.answers, running.arms) == ("running", 23, ())
    assert (running.comparisons, running.people, running.difference) == ((), (), None)
    assert "<img" not in running.to_html()
    with pytest.raises(CuedropError, match="running"):
        project.go_on_with("none")
    label(project, 1, "bo")
    result = project.trial()
    assert result.verdict != "running"
    assert [(arm.answers, arm.people) for arm in result.arms] == [(12, 2), (12, 2)]
    assert [arm.masked > 0 for arm in result.arms] == [False, True]


@pytest.mark.filterwarnings("ignore:.*'home'")
def test_the_result_stays_whatever_happens_later(trial, label, loans):
    project = trial()
    cards = label(project, 24)
    result = project.trial()
    for card in cards[:10]:
        project.revise(card, "approve" if card.label == "decline" else "decline", annotator="ann")
    project.retract(cards[-1], annotator="ann")
    label(project, 10)
    project.add_rows({**loans, "ref": [f"n{ref}" for ref in loans["ref"]], "home": ["boat"] * 300})
    project.add_outcomes({"row": range(300, 400), "repaid": ["approve"] * 100}, label="repaid")
    project.configure(sampler="random", costs={"approve": 9}, base_rate={"approve": 0.1})
    with Project.open(project.path) as reopened:
        assert reopened.trial() == result


def test_the_export_holds_arm_and_chance_and_the_project_goes_on_with_one_arm(trial, label):
    project = trial()
    label(project, 24)
    project.go_on_with("none")
    later = label(project, 5)
    labels = project.labels()
    assert sorted(labels["arm"][:24]) == ["none"] * 12 + ["rotate"] * 12
    assert labels["chance"].to_list() == [0.5] * 24 + [None] * 5
    assert not any(card.can_reveal for card in later)
    assert set(labels.filter(arm="none")["hidden"]) == {"[]"}


def test_the_projects_own_model_learns_from_every_arm(trial, label, loans):
    project = trial()
    cards = label(project, 20)
    arms = dict(project.labels().select("query_id", "arm").rows())
    for arm in ("none", "rotate"):
        before = project.predict_proba(loans)
        card = next(card for card in cards if arms[card.id] == arm)
        project.revise(card, "approve" if card.label == "decline" else "decline", annotator="ann")
        assert abs(project.predict_proba(loans) - before).max() > 1e-3


@pytest.mark.parametrize(
    "change",
    [{"trial_answers": 10}, {"trial": ["none", "none"]}, {"trial": []}, {"sampler": "random"}],
)
def test_the_plan_cannot_change(trial, change):
    with pytest.raises(CuedropError, match="cannot change"):
        trial().configure(**change)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"truth_column": None}, "held-out known outcomes"),
        ({"holdout": 0}, "0 outcomes are held out"),
        ({"trial_answers": 402}, "only 200 rows"),
        ({"trial": ["none", "adaptiv"]}, "Did you mean 'adaptive'"),
        ({"trial": []}, "trial_answers needs a trial"),
        ({"fixed_rows": [150, 7]}, "Row 7"),
    ],
)
def test_a_trial_that_cannot_work_is_refused_at_the_start(trial, tmp_path, settings, message):
    with pytest.raises(CuedropError, match=message):
        trial(**settings)
    assert not list(tmp_path.iterdir())


def test_a_shared_queue_is_refused_while_the_trial_runs(trial):
    with pytest.raises(CuedropError, match="trial"):
        SharedQueue(trial().workspace, "team")


def test_a_person_who_is_randomised_whole_gives_a_third_of_an_arm_at_most(trial, label):
    project = trial(trial_design="people")
    for number in range(6):
        label(project, 4, f"person {number}")
        if number == 0:
            with pytest.raises(DoneError, match="Your part"):
                project.ask(annotator="person 0")
    assert project.labels().select("annotator", "arm").n_unique() == 6
    assert [arm.people for arm in project.trial().arms] == [3, 3]


def test_a_row_that_was_left_comes_back_to_its_person_in_no_other_arm(trial, label, wait):
    project = trial(overlap=2, trial_answers=100)
    for _ in range(12):
        project.ask(annotator="ann")
        wait(60)
        label(project, 1, "bo")
        label(project, 2, "ann")
    queries = project.labels(every_query=True)
    assert "released" in queries["status"]
    assert queries.n_unique(["annotator", "row"]) == queries.n_unique(["annotator", "row", "arm"])


def test_the_command_prints_the_verdict_and_writes_the_report(trial, label, tmp_path, capsys):
    project = trial()
    assert run("trial", project.path, "--json") == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "running"
    label(project, 24)
    assert run("trial", project.path, "--out", tmp_path / "r.html", "--go-on-with", "none") == 0
    assert capsys.readouterr().out.startswith(str(project.trial()))
    report = (tmp_path / "r.html").read_text("utf-8")
    assert all(sentence in report for sentence in project.trial().sentences)
    assert project.settings.hiding == "none"


def test_a_project_without_a_trial_says_so(start, capsys):
    assert run("trial", start().path) == 2
    assert "has no trial" in capsys.readouterr().err


def test_spot_checks_count_for_no_arm(trial, label):
    project = trial(spot_checks=0.25)
    label(project, 20)
    assert project.trial().answers == 15
    assert project.labels().filter(pl.col("row") < 100)["arm"].to_list() == [None] * 5


def test_a_result_outlasts_the_batch_that_it_rests_on_and_says_so(trial, label, truth):
    project = trial()
    project.add_outcomes({"row": range(100, 200), "y": truth[200:]}, label="y")
    label(project, 24)
    project.withdraw(1)
    assert project.trial().outcomes == 200
    assert "rests on batch 1, which has since been withdrawn" in str(project.trial())


def test_the_methods_say_what_every_arm_was_given(trial, label):
    project = trial(holdout=0.6, struck=["age"])
    label(project, 24)
    methods = project.trial().to_html()
    assert "on its own answers and on the same 40 known outcomes." in methods
    assert "No model went by age" in methods
