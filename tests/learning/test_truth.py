import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from cuedrop import Learner
from cuedrop.learning import Record
from cuedrop.learning.record.question import Question

CLASSES = [False, True]
RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(1500, 5))
SCORE = VALUES @ [1, 0.8, 0.6, 0.4, 0.2]
TRUTH = RNG.random(1500) < expit(3 * SCORE)
RARE = RNG.random(1500) < expit(3 * SCORE - 6.6)
COIN = RNG.random(1500) < 0.5


def told(*, outcomes=(), classes=CLASSES, count=80, settings=None, **opinions):
    """A learner with so many whole rows answered by each person, and the last rows' outcomes."""
    learner = Learner(VALUES, classes, **settings or {})
    names = [name for name in opinions for _ in range(count)]
    records = [
        Record(row + 1, Question(row, name), name, (), "answered", opinions[name][row].item())
        for row, name in enumerate(names)
    ]
    learner.restore(records, dict(enumerate(outcomes, start=len(VALUES) - len(outcomes))))
    return learner


def chances(learner):
    return learner.predict_proba(VALUES)[:, 1]


def test_the_cues_are_weighed_in_the_annotators_order(answer):
    learner = Learner(VALUES, CLASSES)
    answer(learner, lambda query: next(iter(query.shown.values())) > 0, 150)
    weights = [weight for (weight,) in learner.weights().values()]
    assert weights[0] > weights[2] > weights[4] > 0
    assert roc_auc_score(TRUTH, chances(learner)) > roc_auc_score(TRUTH, VALUES[:, 0]) + 0.1


def test_a_guesser_and_a_swapper_count_for_nothing():
    honest = {"ann": SCORE > 0, "bob": SCORE > 0.2}
    learner = told(**honest, guesser=COIN, swapper=SCORE < 0)
    assert min(map(learner.belief.trust, honest)) > 0.95
    assert max(map(learner.belief.trust, ["guesser", "swapper"])) < 0.2
    by_person = learner.belief.weights.reshape(4, 80).mean(axis=1)
    assert by_person[2:].max() < 0.2 * by_person[:2].min()
    assert np.mean(learner.predict(VALUES) == told(**honest).predict(VALUES)) > 0.97


def test_outcomes_find_out_a_swapper_who_works_alone():
    learner = told(swapper=SCORE < 0, outcomes=TRUTH[-40:])
    assert learner.belief.trust("swapper") < 0.05
    assert roc_auc_score(TRUTH, chances(learner)) > 0.9


@pytest.mark.parametrize("model", ["boosting", KNeighborsClassifier(5)])
def test_other_classifiers_are_trained_by_trust(model):
    learner = told(ann=SCORE > 0, bob=SCORE > 0, swapper=SCORE < 0, settings={"model": model})
    assert np.mean(learner.predict(VALUES) == (SCORE > 0)) > 0.83


def test_answers_add_to_outcomes_and_do_not_drown_them():
    def auc(learner):
        return roc_auc_score(TRUTH, chances(learner))

    assert auc(told(outcomes=TRUTH[-10:], ann=SCORE > 0)) > auc(told(outcomes=TRUTH[-10:])) + 0.02
    misled = told(outcomes=TRUTH[-100:], count=600, bob=VALUES[:, 4] > 0)
    assert auc(misled) > auc(told(outcomes=TRUTH[-100:])) - 0.005


@pytest.mark.parametrize("model", [None, "logistic", "boosting", LogisticRegression(C=0.1)])
@pytest.mark.parametrize("rate", [{0: 0.9, 1: 0.1}, {0: 0.2, 1: 0.7, 2: 0.1}])
def test_a_base_rate_sets_the_mean_probability(model, rate):
    settings = {"model": model, "base_rate": rate}
    learner = told(classes=list(rate), ann=VALUES[:, : len(rate)].argmax(1), settings=settings)
    probabilities = learner.predict_proba(VALUES)
    assert probabilities.mean(axis=0) == pytest.approx(list(rate.values()), abs=0.005)
    np.testing.assert_array_equal(learner.predict(VALUES), probabilities.argmax(axis=1))
    assert not learner.calibrated


@pytest.mark.parametrize("model", [None, "logistic"])
def test_a_wrong_base_rate_gives_way_to_outcomes(model):
    settings = {"model": model, "base_rate": {True: 0.4}}
    learner = told(ann=VALUES[:, 0] > 0, outcomes=RARE[-300:], settings=settings)
    assert chances(learner).mean() == pytest.approx(RARE.mean(), abs=0.03)
    assert learner.calibrated


@pytest.mark.parametrize("cut", [-1, 0.4, 0.9, 2.5])
def test_opinions_never_take_the_mean_probability_out_of_a_range(cut):
    learner = told(ann=cut < SCORE, count=200, settings={"base_rate": {True: (0.25, 0.35)}})
    assert 0.249 < chances(learner).mean() < 0.351


def test_a_class_that_nobody_named_keeps_its_base_rate_or_else_a_small_chance():
    opinions = {"classes": [0, 1, 2], "ann": 2 * (VALUES[:, 0] > 1)}
    rated = told(**opinions, settings={"base_rate": {0: 0.3, 1: 0.1, 2: 0.6}})
    assert rated.predict_proba(VALUES).mean(axis=0) == pytest.approx([0.3, 0.1, 0.6], abs=0.02)
    assert 0 < (learner := told(**opinions)).predict_proba(VALUES)[:, 1].mean() < 0.02
    assert 1 not in learner.predict(VALUES)


def test_outcomes_of_one_class_teach_a_direction_and_not_a_share():
    before, after = (told(ann=VALUES[:, 0] > 0) for _ in range(2))
    after.teach(rows := 100 + np.flatnonzero(VALUES[100:, 1] > 1.3), [True] * len(rows))
    assert after.weights()["x1"][0] > before.weights()["x1"][0] + 0.3
    assert chances(after).mean() == pytest.approx(chances(before).mean(), abs=0.02)


def test_outcomes_of_the_least_sure_rows_do_not_drown_the_opinion_elsewhere():
    rng = np.random.default_rng(0)
    common = rng.normal(size=(2000, 1))
    values = np.hstack([common + rng.normal(0, 0.6, (2000, 1)), rng.normal(size=(2000, 1)), common])
    truth = (3 * values[:, 0] + values[:, 1] - values[:, 2] > 0).astype(int)
    learner = Learner(values, [0, 1])
    for row in range(80):
        learner.tell(learner.ask(row=row), int(values[row, 0] > 0))
    before = np.mean(learner.predict(values) == truth)
    least_sure = learner.predict_proba(values).max(axis=1).argsort()[:30]
    learner.teach(least_sure, truth[least_sure])
    assert np.mean(learner.predict(values) == truth) >= before > 0.8
