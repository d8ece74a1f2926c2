import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from cuedrop import CuedropError, Learner, load_model
from cuedrop.learning.models.storing.trees import as_trees
from cuedrop.scoring import save_model

ARCHIVE = Path(__file__).parent / "archive"
# What the release that wrote each file gave, under that version of scikit-learn.
RELEASED_CHANCES = {
    "1.8": [[0.9436905087, 0.0563094913], [0.015857875, 0.984142125]],
    "1.9": [[0.4159638198, 0.1318809884, 0.4521551917], [0.011791284, 0.975562415, 0.012646301]],
}


@pytest.fixture
def boosted(loans):
    learner = Learner(loans, ["low", "high"], model="boosting")
    learner.teach(range(40), ["high" if income > 50 else "low" for income in loans["income"][:40]])
    return learner.model


@pytest.mark.parametrize("classes", [2, 4])
def test_the_arrays_give_scikit_learns_probabilities_even_on_a_threshold(classes):
    rng = np.random.default_rng(0)
    features, labels = 2.0 * rng.integers(0, 5, (200, 3)), rng.integers(0, classes, 200)
    estimator = HistGradientBoostingClassifier(max_iter=10).fit(features, labels)
    new = rng.integers(-1, 10, (500, 3)).astype(float)
    assert as_trees(estimator).predict_proba(new) == pytest.approx(estimator.predict_proba(new))


def test_trees_that_split_on_categories_are_not_taken_for_plain_ones():
    estimator = HistGradientBoostingClassifier(max_iter=1, categorical_features=[0])
    assert as_trees(estimator.fit(np.array([[0], [1], [2]] * 20), [0, 1, 0] * 20)) is None


@pytest.mark.parametrize("release", RELEASED_CHANCES)
def test_boosting_of_format_2_loads_whichever_scikit_learn_wrote_it(release, tmp_path):
    model = load_model(ARCHIVE / f"format-2-boosting-sklearn-{release}.skops")
    save_model(model, tmp_path / "again.json")
    for one in (model, load_model(tmp_path / "again.json")):
        chances = one.predict_proba({"income": [70, 35], "home": ["own", "rent"]})
        assert chances == pytest.approx(np.array(RELEASED_CHANCES[release]), abs=1e-9)


def test_a_skops_file_of_boosting_holds_nothing_of_scikit_learn(boosted, tmp_path):
    save_model(boosted, tmp_path / "m.skops")
    with zipfile.ZipFile(tmp_path / "m.skops") as archive:
        assert b"sklearn" not in archive.read("schema.json")


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("right", 0, "leads nowhere"),
        ("left", 99, "leads nowhere"),
        ("feature", 99, "past the last"),
        ("threshold", None, "threshold.0 is None"),
    ],
)
def test_a_bad_node_is_named(boosted, tmp_path, key, value, message):
    save_model(boosted, path := tmp_path / "model.json")
    stored = json.loads(path.read_text())
    stored["trees"][0][0][key][0] = value
    path.write_text(json.dumps(stored))
    with pytest.raises(CuedropError, match=message):
        load_model(path)
