"""What a trial needs in order to finish, abandoning it, and keeping its result."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from math import inf
from pathlib import Path

import pytest

from cuedrop import CuedropError
from cuedrop.projects import DoneError, Project
from cuedrop.trials import TrialResult

FORMAT_2 = Path(__file__).parent / "archive" / "format-2.cuedrop"


def needs(project):
    return " ".join(project.trial().needs)


def stored_results(path):
    with closing(sqlite3.connect(path)) as connection:
        found = connection.execute("SELECT details FROM log WHERE kind = 'trial-concluded'")
        return [json.loads(details) for (details,) in found]


@pytest.fixture
def next_release(monkeypatch):
    """One that must not work the result out again."""

    def release():
        monkeypatch.setattr("cuedrop.projects.workspace.conclude", lambda _: pytest.fail("Redone."))

    return release


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budget": 9}, r"takes 10 answers \(5 in each\), but the budget is 9"),
        ({"budget": 12, "spot_checks": 0.25}, "the budget is 12, and spot checks take 3"),
        ({"budget": 20, "spot_checks": 1, "trial_design": "people"}, "spot checks take 20"),
        ({"fixed_rows": range(100, 109)}, "only 9 rows are fixed"),
        ({"overlap": 2, "trial_answers": 401}, "only 200 rows .* can take 400"),
        ({"overlap": 3, "second_opinion": 0.1, "trial_answers": 441}, "can take 440"),
    ],
)
def test_a_plan_that_no_number_of_people_could_finish_is_refused(
    trial, tmp_path, settings, message
):
    with pytest.raises(CuedropError, match=message):
        trial(**{"trial_answers": 100, **settings})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("change", [{"budget": 9}, {"spot_checks": 0.1}])
def test_a_change_that_would_make_it_impossible_is_refused(trial, label, change):
    project = trial(trial_answers=100, budget=10)
    before = project.settings
    with pytest.raises(CuedropError, match="takes 10 answers"):
        project.configure(**change)
    assert project.settings == before
    project.abandon_trial()
    project.configure(**change)
    assert project.settings == replace(before, **change)


def test_a_trial_that_one_person_can_finish_needs_nothing(trial, label):
    project = trial()
    assert project.trial().needs == ()
    label(project, 23)
    assert project.trial().needs == ()


def test_a_used_budget_needs_people_or_a_higher_one(trial, label, cli):
    project = trial(budget=5)
    assert needs(project) == "It needs answers from at least 5 people: each can give 5."
    label(project, 5, "ann")
    label(project, 3, "bo")
    said = (
        "It needs answers from at least 3 more people, or a higher --budget: those who have "
        "answered so far can give only 2 of the missing answers."
    )
    assert needs(project) == said
    for command in ("trial", "status"):
        assert said in cli(command, project.path).out
    assert json.loads(cli("trial", project.path, "--json").out)["needs"] == [said]
    assert json.loads(cli("status", project.path, "--json").out)["trial"]["needs"] == [said]
    project.configure(budget=12)
    assert needs(project) == ""


def test_used_fixed_rows_need_people(trial, label):
    project = trial(fixed_rows=range(100, 110))
    label(project, 10)
    assert needs(project).startswith("It needs answers from at least 2 more people: ")


def test_people_randomised_whole_are_counted_by_arm(trial, label):
    project = trial(trial_design="people", trial_answers=36)
    assert "at least 6 people" in needs(project)
    for person in "abcde":
        label(project, 1, person)
    assert "at least 1 more person: " in needs(project)
    assert "only 25 of" in needs(project)
    label(project, 1, "f")
    assert needs(project) == ""


def test_someone_whose_links_were_ended_is_not_counted_on(trial, label):
    project = trial()
    project.invite("ann")
    label(project, 3)
    project.revoke("ann")
    assert "at least 1 more person" in needs(project)


@pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")
def test_a_pool_that_ran_out_needs_rows(trial, label, loans, truth):
    project = trial(data={**loans, "repaid": truth[:288] + [None] * 12})
    label(project, 12)
    with pytest.raises(DoneError):
        project.ask(annotator="ann")
    assert "at least 1 more person, or more rows" in needs(project)
    rest = {"row": range(288, 300), "y": truth[288:]}
    project.add_outcomes(rest, label="y")
    assert needs(project).startswith("It needs at least 6 more rows: ")
    project.add_rows({**loans, "ref": [f"n{ref}" for ref in loans["ref"]], "age": [18] * 300})
    assert needs(project) == ""


def test_fixed_rows_that_come_to_be_held_out_are_not_counted_on(trial, label, truth):
    project = trial(trial_design="people", fixed_rows=range(100, 104))
    label(project, 2)
    project.add_outcomes({"row": range(100, 104), "y": truth[100:104]}, label="y")
    assert "at least 11 more people" in needs(project)
    other = trial(name="other", trial_design="people", fixed_rows=range(100, 104))
    other.add_outcomes({"row": range(100, 104), "y": truth[100:104]}, label="y")
    assert needs(other).endswith("The fixed rows cannot change, so it cannot finish.")


def test_a_trial_waits_for_outcomes_that_it_can_be_scored_on(trial, label, truth):
    project = trial()
    project.add_outcomes({"row": range(100), "y": ["approve"] * 100}, label="y")
    label(project, 24)
    assert project.trial().verdict == "running"
    assert "(approve: 100, decline: 0). Add more with `cuedrop outcomes`" in needs(project)
    with pytest.raises(DoneError):
        project.ask(annotator="ann")
    project.withdraw(1)
    assert [arm.answers for arm in project.trial().arms] == [12, 12]
    assert "withdrawn" not in str(project.trial())


def test_an_abandoned_trial_has_no_verdict_and_the_project_goes_on(trial, label, cli):
    project = trial(hiding="none", trial_design="people")
    late = project.ask(annotator="bo")
    label(project, 4)
    assert "trial" in project.insights().stopping.advice
    said = cli("trial", project.path, "--abandon").out
    assert said.startswith("The trial was abandoned with 4 of its 24 answers in")
    assert "trial" not in project.insights().stopping.advice
    project.abandon_trial()
    project.tell(late, "approve", annotator="bo")
    project.configure(sampler="random")
    assert not any(card.can_reveal for card in label(project, 25))
    result = project.trial()
    assert (result.verdict, result.answers, result.arms, result.needs) == ("abandoned", 4, (), ())
    assert (result.difference, project.in_trial, stored_results(project.path)) == (None, False, [])
    assert said.strip() in result.to_html()
    assert project.labels()["arm"].count() == 4


def test_only_a_running_trial_can_be_abandoned(start, trial, label):
    with pytest.raises(CuedropError, match="has no trial"):
        start("plain").abandon_trial()
    project = trial(trial_answers=4)
    label(project, 4)
    with pytest.raises(CuedropError, match="has finished"):
        project.abandon_trial()


def test_closing_stores_the_result_and_no_release_changes_it(trial, label, next_release):
    project = trial()
    label(project, 24)
    assert not stored_results(project.path), "The last annotator does not wait for it."
    project.close()
    [stored] = stored_results(project.path)
    next_release()
    with Project.open(project.path) as reopened:
        reopened.add_outcomes({"row": [299], "y": ["approve"]}, label="y")
        reopened.withdraw(1)
        result = reopened.trial()
    assert (result.verdict, result.sentences) == (
        stored["comparisons"][0]["verdict"],
        stored["findings"],
    )
    assert result.difference.value == pytest.approx(result.arms[1].score - result.arms[0].score)
    assert stored_results(project.path) == [stored]


def test_every_field_of_a_result_comes_back_as_it_was(trial, label):
    project = trial()
    label(project, 24)
    result = project.trial()
    result = replace(result, arms=(replace(result.arms[0], hours=inf), result.arms[1]))
    assert (
        TrialResult.from_stored(json.loads(json.dumps(result.to_stored(), allow_nan=False)))
        == result
    )


def test_a_trial_that_finished_in_format_2_is_stored_when_first_read(tmp_path, next_release):
    path = shutil.copy(FORMAT_2, tmp_path)
    with Project.open(path) as project:
        first = project.trial()
    next_release()
    with Project.open(path) as project:
        assert (project.trial(), str(project.trial())) == (first, str(first))


def test_a_file_that_may_not_be_written_gives_its_result_with_a_warning(tmp_path, monkeypatch):
    path = Path(shutil.copy(FORMAT_2, tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)
    with Project.open(path) as project, pytest.warns(UserWarning, match="not stored"):
        assert [arm.answers for arm in project.trial().arms] == [10, 10]
    assert path.read_bytes() == FORMAT_2.read_bytes()
