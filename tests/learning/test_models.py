import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, get_scorer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.validation import check_is_fitted

from cuedrop import CuedropError, Learner
from cuedrop.learning.models.storing.document import model_from_dict, model_to_dict

CLASSES = ["no", "yes"]


@given(
    st.integers(0, 10**6),
    st.integers(4, 60),
    st.integers(1, 12) | st.just(150),
    st.sampled_from([2, 2, 3]),
)
def test_the_default_model_agrees_with_scikit_learn(seed, rows, width, class_count):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(2, size=(rows, width))
    labels = np.append(range(class_count), rng.integers(0, class_count, rows - class_count))
    learner = Learner(values, range(class_count), hiding="none")
    for row in range(rows):
        learner.tell(learner.ask(row=row), labels[row])
        if learner.is_fitted and row % 7 == 0:
            learner.snapshot()  # so that the last fit starts warm
    features = learner.encode(values).astype(float)
    assert features == pytest.approx((values - values.mean(0)) / values.std(0), abs=1e-5)
    expected = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(features, labels)
    assert learner.predict_proba(values) == pytest.approx(
        expected.predict_proba(features), abs=1e-6
    )


@pytest.mark.parametrize("model", [None, RandomForestClassifier(10)])
def test_the_model_is_a_fitted_estimator_of_the_raw_frame(frame, truth, answer, model):
    learner = Learner(frame, CLASSES, model=model)
    answer(learner, truth, 20)
    fitted = pickle.loads(pickle.dumps(learner.model))
    check_is_fitted(fitted)
    shuffled = frame[frame.columns[::-1]].assign(extra=1)
    assert fitted.predict_proba(shuffled) == pytest.approx(learner.predict_proba(frame))
    accuracy = accuracy_score(truth, learner.predict(frame))
    assert get_scorer("accuracy")(fitted, frame, truth) == accuracy
    assert not hasattr(model, "classes_")


def test_new_rows_may_have_unseen_levels_and_gaps_but_need_every_column(frame, truth, answer):
    learner = Learner(frame, CLASSES)
    answer(learner, truth, 40)
    new = pd.DataFrame(
        {"income": [5, 99], "debt": None, "age": [None, 60], "home": "boat", "size": "huge"}
    )
    assert learner.predict(new).tolist() == ["no", "yes"]
    with pytest.raises(CuedropError, match="'age' is missing"):
        learner.predict(new.drop(columns="age"))


def test_rare_levels_are_pooled():
    table = {"job": ["clerk"] * 60 + ["nurse"] * 55 + ["pilot", "judge", "judge"]}
    learner = Learner(table, CLASSES)
    learner.teach([0, 60], CLASSES)
    assert list(learner.weights()) == ["job = clerk", "job = nurse", "job is rare"]


def test_the_model_survives_json(frame, truth, answer):
    learner = Learner(frame, CLASSES, base_rate={"yes": 0.2})
    answer(learner, truth, 20)
    loaded = model_from_dict(json.loads(json.dumps(model_to_dict(learner.model))))
    assert loaded.predict_proba(frame) == pytest.approx(learner.predict_proba(frame))


def test_enough_known_outcomes_correct_a_cut_at_the_median(answer):
    values = np.random.default_rng(0).normal(size=(1000, 1))
    truth, opinions = ((values[:, 0] > cut).astype(int) for cut in (1.0, 0.0))
    learner = Learner(values, [0, 1], hiding="none")
    answer(learner, opinions, 200)
    assert learner.predict(values).mean() == pytest.approx(0.5, abs=0.05)
    learner.teach(range(80), truth[:80])
    assert learner.predict(values).mean() == pytest.approx(truth.mean(), abs=0.08)


@pytest.mark.parametrize("model", [None, LogisticRegression()])
@pytest.mark.parametrize("classes", [["low", "high"], ["low", "mid", "high"]])
def test_scikit_learns_scorers_read_the_model_right_whatever_the_order_of_classes(model, classes):
    values = np.random.default_rng(0).normal(size=(90, 1))
    labels = np.array(classes)[values[:, 0].argsort().argsort() * len(classes) // 90]
    learner = Learner(values, classes, model=model)
    learner.teach(range(90), labels)
    assert get_scorer("roc_auc_ovr")(learner.model, values, labels) > 0.95
    assert learner.model.predict(values).tolist() == learner.predict(values).tolist()


def test_class_weights_are_given_in_ones_own_classes():
    learner = Learner({"x": [0, 1]}, [1, 0], model=LogisticRegression(class_weight={0: 1, 1: 50}))
    learner.teach([0, 1], [0, 1])
    assert learner.predict({"x": [0, 1]}).tolist() == [1, 1]


def test_a_model_that_needs_more_labels_gets_a_warm_up(frame, truth, answer):
    learner = Learner(frame, CLASSES, model=KNeighborsClassifier(5), warm_up=3, hiding="none")
    answer(learner, truth, 40)
    assert np.mean(learner.predict(frame) == truth) > 0.7
