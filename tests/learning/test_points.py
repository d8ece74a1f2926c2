from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from cuedrop import CuedropError, Learner
from cuedrop.learning.points import points_of, reasons_for
from cuedrop.scoring import load_model, save_model

pytestmark = pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")

MODELS = ["annotator-aware", "logistic"]


def patients(count, seed=0):
    """Their table, and their log odds of being ill."""
    rng = np.random.default_rng(seed)
    pressure, ward = rng.normal(130, 25, count).round(), rng.choice(["a", "b", "c"], count)
    signs = [";".join(rng.choice(["cough", "rash", "fever", "ache"], 2, False)) for _ in ward]
    columns = {
        "pressure": pl.Series(pressure),
        "weight": pl.Series(rng.normal(70, 9, count)).scatter(range(0, count, 9), None),
        "ward": ward,
        "signs": signs,
        "seen": [date(2024, 1, 1) + timedelta(int(n)) for n in rng.integers(300, size=count)],
        "grade": pl.Series(rng.choice(["x", "y", "z"], count), dtype=pl.Enum(["x", "y", "z"])),
    }
    fever = np.array(["fever" in one for one in signs])
    return pl.DataFrame(columns), (pressure - 130) / 15 + 1.5 * (ward == "b") + 2 * fever - 1.5


def taught(model="annotator-aware", classes=("well", "ill"), count=600, seed=0, **settings):
    table, odds = patients(count, seed)
    noisy = odds + np.random.default_rng(seed + 100).logistic(size=count)
    codes = np.digitize(noisy, [0] if len(classes) == 2 else [-1, 1])
    learner = Learner(table, classes, model=model, **settings)
    learner.teach(range(count), [classes[code] for code in codes])
    return learner


@pytest.fixture
def strangers():
    """With a new level, a new word, gaps, and numbers beyond the table's."""
    changes = {
        "pressure": [400.0, None, 10.0],
        "ward": ["new", None, "b"],
        "signs": ["odd", None, ""],
    }
    table = patients(40, 1)[0]
    return table.with_columns(
        table[name].scatter([0, 1, 2], cells) for name, cells in changes.items()
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("classes", [("well", "ill"), ("ill", "well")])
def test_a_rows_points_add_up_to_the_log_odds_of_the_second_class(model, classes, strangers):
    learner = taught(model, classes)
    points = learner.explain(strangers)
    assert points.columns == ["base", *strangers.columns]
    chances = expit(points.sum_horizontal().to_numpy())
    tolerance = 1e-6 if model == "logistic" else 1e-12  # Its features are float32.
    assert chances == pytest.approx(learner.predict_proba(strangers)[:, 1], abs=tolerance)


@pytest.mark.parametrize("model", MODELS)
def test_with_more_classes_each_has_a_score(model, strangers):
    learner = taught(model, ("low", "mid", "high"), costs={"high": 3})
    assert learner.explain(strangers)["class"].to_list() == learner.predict(strangers).tolist()
    scores = [learner.explain(strangers, c).drop("class").sum_horizontal() for c in learner.classes]
    odds = np.exp(np.array(scores))
    assert pytest.approx(learner.predict_proba(strangers), abs=1e-6) == (odds / odds.sum(axis=0)).T
    assert set(learner.scorecard()["class"]) == {"low", "mid", "high"}


def test_ordered_classes_share_one_score(strangers):
    learner = taught(classes=("low", "mid", "high"), ordered=True)
    logs = np.log(learner.predict_proba(strangers))
    assert learner.explain(strangers).sum_horizontal().to_numpy() == pytest.approx(
        (logs[:, 2] - logs[:, 0]) / 2
    )
    points = learner.points
    decided = points.decide(points.base + points.of(learner.table).sum(axis=0))
    assert [learner.classes[code] for code in decided] == learner.predict(learner.table).tolist()


@pytest.mark.parametrize("model", MODELS)
def test_the_scorecard_gives_the_points_that_rows_get(model):
    learner = taught(model)
    card, row = learner.scorecard(), learner.table.to_polars()[1]
    ranges = card.filter(attribute="pressure")
    assert ranges["share"].sum() == pytest.approx(1)
    assert ranges["value"][0] == f"{ranges['start'][0]:.0f} to {ranges['end'][0]:.0f}"
    for name, values in [
        ("pressure", (ranges["start"] + ranges["end"]) / 2),
        ("ward", ["a", "b", "c"]),
        ("grade", ["x", "y", "z"]),
        ("signs", card.filter(attribute="signs")["value"]),
    ]:
        rows = pl.concat([row] * len(values)).with_columns(pl.Series(name, values))
        listed = card.filter(attribute=name)["points"].to_numpy()
        assert learner.explain(rows)[name].to_numpy() == pytest.approx(listed)
    assert card.filter(attribute="weight")["value"][-1] == "(missing)"
    assert card.filter(attribute="seen")["value"][0].startswith("2024-01-0")


def test_the_doubt_holds_the_true_points_and_shrinks_with_outcomes():
    hits, doubts = [], []
    for seed in range(12):
        card = taught(seed=seed).scorecard()
        lines = card.filter(attribute="pressure")
        true = ((lines["start"] + lines["end"]) / 2 - 130) / 15
        hits += ((lines["points"] - true).abs() < lines["doubt"]).to_list()
        doubts.append(card.filter(attribute="ward")["doubt"].mean())
    assert 0.85 < np.mean(hits) < 1
    # A level's share is a third, and a row tells about 0.14: 1.96 × √(2 / (600 × 0.14)).
    assert np.mean(doubts) == pytest.approx(0.3, abs=0.06)
    assert taught(count=60).scorecard().filter(attribute="ward")["doubt"].mean() > 0.6


def test_the_scorecard_says_where_points_came_from():
    learner = Learner(patients(200)[0], ["well", "ill"], hiding="none", model="annotator-aware")
    learner.state_cues({"ill": {"pressure": "high"}}, "kim")
    assert set(learner.scorecard()["source"]) == {"statement of kim", "nothing yet"}
    assert learner.scorecard()["doubt"].min() > 0
    learner.tell(learner.ask("lee", row=5), "ill")
    learner.teach([0, 1], ["ill", "well"])
    assert learner.scorecard()["source"][0] == "statement of kim; 1 answer of lee; 2 outcomes"


@pytest.mark.parametrize("model", MODELS)
def test_reasons_name_what_speaks_most_for_the_class(model, tmp_path):
    learner = taught(model)
    rows = pl.concat([learner.table.to_polars()[1]] * 2).with_columns(
        pressure=pl.Series([220, 110]),
        ward=pl.Series(["b", "a"]),
        signs=pl.Series(["fever", "rash"]),
    )
    save_model(learner.model, tmp_path / "model.json")
    points = points_of(load_model(tmp_path / "model.json"))
    table = learner.table.extended(rows).take([-2, -1])
    ill, well = reasons_for(points, table, 3, np.array([1, 0])).rows()
    assert (ill[0], set(ill[1:])) == ("pressure 220 is very high", {"ward is b", "signs: fever"})
    assert set(well) == {"pressure 110 is low", "ward is a", "signs: no fever"}
    against = reasons_for(points, table, 6, np.array([0, 1]))
    assert against["reason_4"].null_count() == 2


def test_a_model_without_points_says_so():
    learner = taught("boosting", count=100)
    for read in (learner.scorecard, lambda: learner.explain(learner.table)):
        with pytest.raises(CuedropError, match="does not add up points"):
            read()
    with pytest.raises(CuedropError, match="look-alikes"):
        taught("boosting", struck=["ward"])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("by", ["answers", "outcomes"])
def test_a_struck_cue_gives_no_points_and_passes_none_to_its_look_alike(model, by):
    rng = np.random.default_rng(0)
    gap, skill, noise = rng.normal(size=(3, 1500))
    table = pl.DataFrame({"gap": gap, "alike": 0.8 * gap + 0.6 * noise, "skill": skill})
    said = np.where(skill - 1.5 * gap + 0.3 * rng.normal(size=1500) > 0, "yes", "no")

    def slopes(**roles):
        learner = Learner(table, ["no", "yes"], hiding="none", model=model, **roles)
        if by == "outcomes":
            learner.teach(range(600), said[:600])
        for row in range(600 * (by == "answers")):
            learner.tell(learner.ask("kim", row=row), said[row])
        assert learner.predict_proba(table)[:, 1].mean() == pytest.approx(0.5, abs=0.07)
        return {name: slope for name, (slope,) in learner.weights().items()}

    struck, left_out = slopes(struck=["GAP"]), slopes(exclude=["gap"])
    assert struck["gap"] == 0
    assert abs(struck["alike"]) < 0.15 * struck["skill"]
    assert left_out["alike"] < -left_out["skill"]


@pytest.mark.parametrize(
    ("struck", "message"),
    [(["ref"], "nothing to strike"), (["a", "b"], "at least one"), (["c"], "column")],
)
def test_only_some_attributes_can_be_struck(struck, message):
    with pytest.raises(CuedropError, match=message):
        Learner(
            {"ref": ["r1", "r2"], "a": [1, 2], "b": [4, 3]}, [0, 1], exclude=["ref"], struck=struck
        )


def test_striking_a_skewed_cue_leaves_the_classes_as_common_under_logistic_regression():
    rng = np.random.default_rng(0)
    table = pl.DataFrame({"gap": rng.exponential(2, 500) ** 2, "skill": rng.normal(size=500)})
    learner = Learner(table, ["no", "yes"], model="logistic", struck=["gap"])
    learner.teach(range(500), np.where(table["gap"] < 4, "yes", "no"))
    share = (table["gap"] < 4).mean()
    assert learner.predict_proba(table)[:, 1].mean() == pytest.approx(share, abs=0.01)
