"""The default model's JSON, read as docs/internals/model-file.md says and without cuedrop."""

import json

import numpy as np
import pytest
from scipy.special import softmax

from cuedrop import CuedropError, Learner, load_model
from cuedrop.scoring import save_model

RISKS = ["low", "mid", "high"]
NEW = {
    "pulse": [31, 77.5, None, 170],
    "ward": ["north", "roof", None, "south"],
    "signs": ["Fever; rash", "hiccups", None, "cough"],
}


def taught(classes, **settings):
    rng = np.random.default_rng(0)
    pulse = rng.normal(80, 20, 400).round()
    table = {
        "pulse": np.where(np.arange(400) % 9, pulse, np.nan),
        "ward": rng.choice(["north", "south", "east"], 400),
        "signs": [
            "; ".join(rng.permutation(["fever", "rash", "cough"])[: 1 + n % 2]) for n in range(400)
        ],
    }
    risk = (
        abs(pulse - 80) / 12
        + (table["ward"] == "north")
        + ["fever" in one for one in table["signs"]]
    )
    learner = Learner(table, classes, **settings)
    learner.teach(range(400), np.array(classes)[np.digitize(risk, [1.6, 2.8][: len(classes) - 1])])
    return learner


def points_of(attribute, value):
    spec, points = attribute["spec"], np.array(attribute["points"])
    if value is None:
        return np.array(attribute["gap"])
    if "knots" in attribute:
        return np.array([np.interp(value, attribute["knots"], row) for row in points])
    if "words" in spec:
        return points @ np.isin(spec["words"], value.lower().split("; "))
    return points @ np.equal(spec["levels"], value)


@pytest.mark.parametrize(
    ("classes", "ordered"), [(RISKS[::2], False), (RISKS, False), (RISKS, True)]
)
def test_the_points_add_up_to_the_models_probabilities(tmp_path, classes, ordered):
    learner = taught(classes, ordered=ordered)
    save_model(learner.model, tmp_path / "model.json")
    stored = json.loads((tmp_path / "model.json").read_text())
    assert (stored["version"], stored["order"], stored["ordered"]) == (3, classes, ordered)
    by_attribute = [[points_of(a, v) for v in NEW[a["spec"]["name"]]] for a in stored["attributes"]]
    scores = np.sum(by_attribute, axis=0) + stored["intercepts"]
    chances = softmax(np.pad(scores, [(0, 0), (len(classes) == 2, 0)]), axis=1)
    in_order = [classes.index(name) for name in stored["classes"]]
    assert learner.predict_proba(NEW)[:, in_order] == pytest.approx(chances)
    model = load_model(tmp_path / "model.json")
    assert model.predict_proba(NEW) == pytest.approx(chances)
    assert model.predict(learner.table).tolist() == learner.predict(learner.table).tolist()


@pytest.mark.parametrize(("model", "name"), [("logistic", "m.json"), ("boosting", "m.skops")])
def test_other_models_keep_their_words_and_their_order(tmp_path, model, name):
    learner = taught(RISKS, model=model, ordered=True)
    save_model(learner.model, tmp_path / name)
    rows = learner.table
    assert load_model(tmp_path / name).predict(rows).tolist() == learner.predict(rows).tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model: model["attributes"][0]["knots"].reverse(), "'pulse'.*knots must rise"),
        (lambda model: model["attributes"][0].pop("knots"), "has knots"),
        (lambda model: model["attributes"][1]["points"][0].pop(), "needs 3 points a row"),
        (lambda model: model["attributes"][2]["gap"].pop(), "a gap for each row"),
        (lambda model: model["attributes"][2]["spec"].update(words=["a"] * 3), "named twice"),
        (lambda model: model["intercepts"].pop(), "must be 3"),
        (lambda model: model["order"].pop(), "must list the classes"),
    ],
)
def test_a_bad_edit_is_named(tmp_path, change, message):
    save_model(taught(RISKS, ordered=True).model, path := tmp_path / "model.json")
    change(stored := json.loads(path.read_text()))
    path.write_text(json.dumps(stored))
    with pytest.raises(CuedropError, match=message):
        load_model(path)
