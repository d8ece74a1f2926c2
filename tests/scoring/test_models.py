import json
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import sklearn
import skops.io
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from cuedrop import CuedropError, Learner, Project, load_model
from cuedrop.scoring import predict_file, save_model

FORMAT_1 = Path(__file__).parent / "archive" / "format-1.json"  # Written by release 0.1.0.
NEW = {
    "income": [70, None],
    "rate": ["12%", "35%"],
    "home": ["own", "boat"],
    "size": ["L", "S"],
    "insured": [True, False],
    "applied": ["2024-03-01", "2024-11-20"],
}
RELEASED_CHANCES = [[0.97624875, 0.00702844, 0.01672282], [0.02647874, 0.83781297, 0.13570829]]


class Homemade(LogisticRegression):
    pass


@pytest.fixture
def taught(loans):
    """A learner whose classes are out of alphabetical order, with 40 noisy outcomes."""

    def teach(classes=("decline", "approve"), **settings):
        learner = Learner(loans, classes, **settings)
        noisy = np.array(loans["income"][:40]) + np.random.default_rng(1).normal(0, 20, 40)
        learner.teach(range(40), np.where(noisy > 50, "approve", "decline"))
        return learner

    return teach


def test_a_model_of_format_1_gives_what_the_release_gave(tmp_path):
    model = load_model(FORMAT_1)
    assert model.predict_proba(NEW) == pytest.approx(np.array(RELEASED_CHANCES), abs=1e-7)
    pl.DataFrame(NEW).write_csv(tmp_path / "new.csv")
    predict_file(model, tmp_path / "new.csv", tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").columns[-1] == "probability_refer"


def test_a_model_of_format_2_gives_what_the_release_gave():
    model = load_model(FORMAT_1.with_name("format-2.json"))
    assert model.predict_proba(NEW)[:, 1] == pytest.approx([0.03098121, 0.32410252], abs=1e-7)
    assert model.predict(NEW).tolist() == ["approve", "decline"]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("attributes.0.scale", 0, r"scale \(of 'income'\) is 0: input should be greater than 0"),
        ("attributes.0.mean", None, r"mean \(of 'income'\) is None"),
        ("attributes.1.mean", float("nan"), "finite"),
        ("attributes.0.gap_share", 0, "coefficients must be 3 by"),
        ("attributes.0.spec.kind", "text", "cannot use the kind 'text'"),
        ("attributes.0.spec.name", "rate", "named twice"),
        ("attributes.2.slots", [0, 1], "a slot a level"),
        ("attributes.2.slots.0", 9, "past the labels"),
        ("attributes.2.shares", [], "a share for each label"),
        ("attributes.2", 7, "attributes.2 is 7"),
        ("attributes", [], "at least 1"),
        ("coefficients.1", [1.0], "coefficients must be 3 by"),
        ("intercepts", [0.0], "intercepts must be 3"),
        ("classes.0", "refer", "each once"),
        ("classes.0", None, "classes.0 is None"),
        ("costs", {"refuse": 2}, "'refuse', which is no class"),
        ("costs", {"refer": -1}, "greater than 0"),
        ("version", 4, "Upgrade cuedrop"),
    ],
)
def test_a_bad_value_is_named(tmp_path, path, value, message):
    holder = document = json.loads(FORMAT_1.read_text())
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        holder = holder[step]
    holder[last] = value
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(CuedropError, match=message):
        load_model(tmp_path / "model.json")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("m.json", {}),
        ("m.skops", {}),
        ("m.json", {"model": "boosting", "classes": ["decline", "ask", "approve"]}),
        ("m.skops", {"model": "boosting", "base_rate": {"approve": 0.3, "decline": 0.7}}),
        (
            "m.skops",
            {"model": RandomForestClassifier(3), "classes": ["decline", "ask", "approve"]},
        ),
    ],
)
def test_an_exported_model_decides_by_its_costs(taught, loans, tmp_path, name, settings):
    learner = taught(costs={"decline": 6}, **settings)
    save_model(learner.model, tmp_path / name)
    model = load_model(tmp_path / name)
    chances = learner.predict_proba(loans)
    assert model.predict_proba(loans) == pytest.approx(chances[:, np.argsort(learner.classes)])
    expected = np.where(6 * chances[:, 0] > chances[:, -1], "decline", "approve")
    assert model.predict(loans).tolist() == expected.tolist()
    assert (expected != model.classes_[model.predict_proba(loans).argmax(axis=1)]).any()
    assert zipfile.is_zipfile(tmp_path / name) == name.endswith(".skops")


@pytest.mark.parametrize(
    ("flags", "cut"), [([], 1 / 4), (["--cost", "decline=1"], 1 / 2), (["--cost=Approve=9"], 3 / 4)]
)
def test_the_command_takes_the_models_costs_or_others(taught, loans, cli, tmp_path, flags, cut):
    save_model(taught(costs={"decline": 3}).model, model := tmp_path / "model.json")
    pl.DataFrame(loans).write_csv(new := tmp_path / "new.csv")
    assert cli("predict", model, new, "--out", tmp_path / "out.csv", *flags).code == 0
    scored = pl.read_csv(tmp_path / "out.csv")
    assert ((scored["prediction"] == "decline") == (scored["probability_decline"] > cut)).all()


@pytest.mark.parametrize("flag", ["refuse=2", "decline", "decline=0", "decline=nan", "decline=x"])
def test_a_bad_cost_is_refused(cli, tmp_path, flag):
    outcome = cli("predict", FORMAT_1, "new.csv", "--out", tmp_path / "out.csv", "--cost", flag)
    assert (outcome.code, flag.partition("=")[0] in outcome.err) == (2, True)


def test_probabilities_from_opinions_alone_are_labelled(project, taught, loans, cli, tmp_path):
    pl.DataFrame(loans).write_csv(new := tmp_path / "new.csv")
    assert set(project.predictions()["calibration"]) == {"uncalibrated"}
    for model, word in [(project.model, "uncalibrated"), (taught().model, "calibrated")]:
        save_model(model, path := tmp_path / "model.json")
        assert json.loads(path.read_text())["calibration"] == word
        printed = cli("predict", path, new, "--out", tmp_path / "out.csv").out
        assert ("are uncalibrated" in printed) == (word == "uncalibrated")
        assert set(pl.read_csv(tmp_path / "out.csv")["calibration"]) == {word}


@pytest.mark.parametrize(
    ("name", "model", "message"),
    [
        ("m.onnx", None, "does not export a model as .onnx"),
        ("m.PKL", None, "does not export a model as .pkl"),
        ("m.json", RandomForestClassifier(2), r"ends in \.skops"),
        ("m.skops", Homemade(), "does not trust.*Homemade"),
    ],
)
def test_what_cannot_be_written_as_named_is_refused(taught, tmp_path, name, model, message):
    with pytest.raises(CuedropError, match=message):
        save_model(taught(model=model).model, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_skops_file_that_is_foreign_or_damaged_is_refused(taught, tmp_path):
    model, path = taught(model=RandomForestClassifier(2)).model, tmp_path / "m.skops"
    save_model(model, path)
    whole = path.read_bytes()
    looping = skops.io.loads(whole, trusted=["sklearn.tree._tree.Tree"])
    looping["estimator"][1].tree_.children_left[0] = 0
    for content, message in [
        (whole[:-100], "damaged"),
        (skops.io.dumps(LogisticRegression()), "not a cuedrop model"),
        (skops.io.dumps({"model": "{}", "estimator": Homemade()}), "does not trust"),
        (skops.io.dumps(looping), "a branch leads nowhere"),
    ]:
        path.write_bytes(content)
        with pytest.raises(CuedropError, match=message):
            load_model(path)


def test_another_release_is_named_where_its_types_look_foreign(taught, tmp_path):
    save_model(taught(model=GradientBoostingClassifier(n_estimators=2)).model, tmp_path / "m.skops")
    with (
        zipfile.ZipFile(tmp_path / "m.skops") as ours,
        zipfile.ZipFile(tmp_path / "older.skops", "w") as older,
    ):
        for name in set(ours.namelist()) - {"schema.json"}:
            older.writestr(name, ours.read(name))
        schema = ours.read("schema.json").decode().replace(sklearn.__version__, "1.0.2")
        older.writestr("schema.json", schema.replace("CyHalfBinomialLoss", "OlderLoss"))
    with pytest.raises(CuedropError, match=r"written with scikit-learn 1\.0\.2"):
        load_model(tmp_path / "older.skops")


@pytest.mark.parametrize("model", ["annotator-aware", "logistic", "boosting"])
def test_probabilities_are_written_in_the_order_of_the_classes(model, cli, tmp_path):
    classes, sizes = [str(n) for n in range(1, 13)], [n % 12 + n / 1000 for n in range(72)]
    pl.DataFrame({"size": sizes}).write_csv(new := tmp_path / "new.csv")
    with Project.create(tmp_path / "p.cuedrop", new, classes, model=model) as project:
        project.import_answers({"row": range(72), "ann": classes * 6}, label="ann")
        frames, expected = [project.predictions()], project.predict_proba({"size": sizes})
        for name in ("m.json", "m.skops"):
            project.export(model=tmp_path / name)
    for name in ("p.cuedrop", "m.json", "m.skops"):
        out = tmp_path / "out.parquet"
        assert cli("predict", tmp_path / name, new, "--out", out, "--cost", "2=3").code == 0
        frames.append(pl.read_parquet(out))
    for frame in frames:
        chances = frame.select("^probability_.*$")
        assert chances.columns == [f"probability_{name}" for name in classes]
        assert chances.to_numpy() == pytest.approx(expected)


def test_a_project_is_not_read_as_a_model(project):
    with pytest.raises(CuedropError, match="is a project"):
        load_model(project.path)
