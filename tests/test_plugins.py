import sys
from pathlib import Path

import pytest

from cuedrop import CuedropError, Learner, Project, simulate
from cuedrop.projects.settings import from_json

MODULE = """
from pathlib import Path
from cuedrop.learning import Mask

Path("imported").touch()

class HideFirst:
    trains_on_shown = True

    def hide(self, case):
        return Mask(case.names[:1])

class LastRows:
    def rank(self, situation, count):
        return situation.open_rows[::-1][:count]

class Contrary:
    def fit(self, pool, labels, rng):
        return lambda shown, row: 1 - labels[row]
"""
TABLE = {"income": [12, 55, 31, 78, 20, 64], "age": [30, 41, 25, 60, 33, 52]}


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    """A module `lab` in the current folder."""
    (tmp_path / "lab.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    yield
    sys.modules.pop("lab", None)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """`lab` as a package with an entry point."""
    (info := tmp_path / "lab-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[cuedrop.hiding]\nfirst = lab:HideFirst\n")
    monkeypatch.syspath_prepend(tmp_path)


def test_a_learner_takes_a_modules_policy_and_sampler():
    learner = Learner(TABLE, ["no", "yes"], hiding="lab:HideFirst", sampler="lab:LastRows")
    learner.teach([0, 1], ["no", "yes"])
    query = learner.ask()
    assert (query.row, query.hidden) == (5, ("income",))


@pytest.mark.usefixtures("installed")
def test_an_entry_point_is_a_name_like_any_other():
    assert Learner(TABLE, ["no", "yes"], hiding="first").ask().hidden == ("income",)
    with pytest.raises(CuedropError, match="Did you mean 'first'"):
        Learner(TABLE, ["no", "yes"], hiding="frist")


def test_a_simulation_takes_all_three_kinds():
    parts = {"annotators": "lab:Contrary", "hiding": "lab:HideFirst", "samplers": "lab:LastRows"}
    results = simulate("sample:wdbc", repeats=1, queries=5, workers=1, **parts)
    assert "lab:LastRows + lab:HideFirst" in [score.arm for score in results.summary]
    assert {score.wrong_labels for score in results.summary} == {100}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("lob:HideFirst", "No module named"), ("lab:Other", "Other"), ("lab:Contrary", "no hiding")],
)
def test_a_name_that_gives_no_policy_is_refused(name, cause):
    with pytest.raises(CuedropError, match=cause):
        Learner(TABLE, ["no", "yes"], hiding=name)


def forget_lab():
    del sys.modules["lab"]
    Path("imported").unlink()


def test_a_project_imports_a_module_only_when_it_is_named_again():
    own = {"hiding": "lab:HideFirst", "sampler": "lab:LastRows"}
    with Project.create("p.cuedrop", TABLE, ["no", "yes"], **own) as project:
        for label in ("no", "yes"):
            project.tell(project.ask(), label)
        chances = project.predict_proba(TABLE)
    forget_lab()
    with Project.open("p.cuedrop") as project:
        project.configure(budget=5)
        assert project.labels()["hidden"].to_list() == ['["income"]'] * 2
        assert project.predict_proba(TABLE) == pytest.approx(chances)
        with pytest.raises(CuedropError, match="--plugin lab:HideFirst"):
            project.ask()
    assert not Path("imported").exists()
    with Project.open("p.cuedrop", plugins=own.values()) as project:
        project.tell(project.ask(), "no")
        assert project.labels()["hidden"][2] == '["income"]'


def test_a_trial_is_judged_without_its_arms_modules():
    table = {"x": range(12), "y": [1, 5] * 6, "truth": ["no", "yes"] * 2 + [None] * 8}
    plan = {"trial": ["none", "lab:HideFirst"], "trial_answers": 4, "holdout": 1}
    with Project.create("p.cuedrop", table, ["no", "yes"], truth_column="truth", **plan) as project:
        for label in ("no", "no", "yes", "yes"):
            project.tell(project.ask(), label)
        result = project.trial()
    forget_lab()
    with Project.open("p.cuedrop") as project:
        assert project.trial() == result
    assert [arm.masked for arm in result.arms] == [0, 2]
    assert not Path("imported").exists()


def test_repeating_a_trials_arms_does_not_name_its_sampler():
    table = {"x": range(12), "truth": ["no", "yes"] * 2 + [None] * 8}
    plan = {"trial": ["none", "none"], "trial_answers": 4, "holdout": 1, "truth_column": "truth"}
    Project.create("p.cuedrop", table, ["no", "yes"], sampler="lab:LastRows", **plan).close()
    forget_lab()
    with Project.open("p.cuedrop") as project:
        project.configure(**plan)
        with pytest.raises(CuedropError, match="--plugin lab:LastRows"):
            project.ask()
    assert not Path("imported").exists()


def test_a_file_that_names_no_model_imports_nothing_to_choose_one():
    stored = {"classes": ["no", "yes"], "hiding": {"name": "lab:HideFirst", "options": {}}}
    assert from_json(stored).model == "logistic"
    assert not Path("imported").exists()


@pytest.mark.usefixtures("installed")
def test_a_project_finds_an_installed_plug_in_by_itself():
    Project.create("p.cuedrop", TABLE, ["no", "yes"], hiding="first").close()
    with Project.open("p.cuedrop") as project:
        project.tell(project.ask(), "no")
        assert project.labels()["hidden"][0] == '["income"]'
