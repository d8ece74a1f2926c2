import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve

from cuedrop import CuedropError
from cuedrop.evaluation import (
    along_threshold,
    calibration,
    compare,
    evaluate,
    score,
)
from cuedrop.evaluation.intervals import estimate_ratio
from cuedrop.evaluation.rivals import score_constants


def world(rows, seed, shift=0.0):
    """Calibrated probabilities of two classes, and labels drawn from them."""
    rng = np.random.default_rng(seed)
    chances = expit(3 * rng.normal(size=rows) + shift)
    return np.column_stack([1 - chances, chances]), (rng.random(rows) < chances).astype(int)


@pytest.mark.parametrize("classes", [2, 4])
def test_every_model_under_every_weighting_scores_as_in_scikit_learn(classes):
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 4, (2, 60, classes))  # few distinct values, so many ties
    models, labels = counts / counts.sum(axis=2, keepdims=True), rng.integers(0, classes, 60)
    weightings, costs = rng.integers(0, 3, (3, 60)).astype(float), np.arange(1.0, classes + 1)
    scores = score(models[:, None], labels, weights=weightings, costs=costs)
    for m, w in np.ndindex(2, 3):
        given, weights = (models[m] * costs).argmax(axis=1), {"sample_weight": weightings[w]}
        ranked = models[m][:, 1] if classes == 2 else models[m]
        assert {name: values[m, w] for name, values in scores.items()} == pytest.approx(
            {
                "accuracy": metrics.accuracy_score(labels, given, **weights),
                "balanced_accuracy": metrics.balanced_accuracy_score(labels, given, **weights),
                "roc_auc": metrics.roc_auc_score(labels, ranked, multi_class="ovr", **weights),
                "average_precision": metrics.average_precision_score(labels, ranked, **weights),
                "brier": metrics.brier_score_loss(labels, ranked, **weights),
                "cost": np.average(costs[labels] * (given != labels), weights=weightings[w]),
            }
        )


def test_a_scorecard_has_each_class_and_the_commonest_class_rival():
    chances, labels = world(200, 0, shift=-2)
    card, share = evaluate(chances, labels, costs=np.array([1, 9])), labels.mean()
    precision, recall, _, rows = metrics.precision_recall_fscore_support(
        labels, chances[:, 1] > 0.1
    )
    assert [(c.precision.value, c.recall.value, c.rows) for c in card.classes] == list(
        zip(precision, recall, rows, strict=True)
    )
    assert card.rows == 200
    rivals = score_constants(labels, np.array([1 - share, share]), costs=np.array([1, 9]))
    assert rivals["cheapest"]["cost"] == pytest.approx(1 - share)
    assert list(rivals["commonest"].values()) == pytest.approx(
        [1 - share, 0.5, 0.5, share, share * (1 - share), 9 * share]
    )


def test_two_right_answers_prove_little_and_one_class_has_no_ranking():
    scores = evaluate(np.eye(2), np.array([0, 1])).scores
    assert all(scores[name].low < 0.5 for name in ("accuracy", "balanced_accuracy", "roc_auc"))
    assert min(scores["brier"].high, scores["cost"].high) > 0.5
    card = evaluate(np.array([[0.9, 0.1]]), np.array([0]))
    assert card.scores["roc_auc"] is card.classes[1].recall is None
    json.dumps(asdict(card), allow_nan=False)
    with pytest.raises(CuedropError, match="no row to score"):
        evaluate(np.empty((0, 2)), np.empty(0, int))


@pytest.mark.parametrize("rows", [8, 60])
def test_intervals_cover_the_truth(rows):
    truth = score(*world(100_000, 0, shift=-2))
    cards = [evaluate(*world(rows, seed, shift=-2)) for seed in range(1, 61)]
    for name, value in truth.items():
        found = [card.scores[name] for card in cards if card.scores[name]]
        assert np.mean([one.low <= value <= one.high for one in found]) >= 0.9, name


def test_many_rows_give_the_textbook_interval_in_any_order():
    chances, labels = world(20_000, 0)
    card = evaluate(chances, labels)
    brier, errors = card.scores["brier"], (chances[:, 1] - labels) ** 2
    assert brier.high - brier.low == pytest.approx(2 * 1.96 * stats.sem(errors), rel=0.15)
    backwards = evaluate(chances[::-1], labels[::-1]).scores["brier"]
    assert asdict(backwards) == pytest.approx(asdict(brier))


def test_a_comparison_is_paired():
    chances, labels = world(400, 0)
    spoiled = np.where(np.arange(400)[:, None] < 40, chances[:, ::-1], chances)
    change = compare(spoiled, chances, labels)
    assert (change["accuracy"].sign, change["roc_auc"].sign, change["brier"].sign) == (-1, -1, 1)
    assert change["roc_auc"].value == pytest.approx(
        metrics.roc_auc_score(labels, spoiled[:, 1]) - metrics.roc_auc_score(labels, chances[:, 1])
    )
    same = compare(chances, chances, labels)["accuracy"]
    assert -0.015 < same.low < 0 < same.high < 0.015


def test_calibration_bins_are_scikit_learns():
    chances, labels = world(500, 0)
    observed, predicted = calibration_curve(labels, chances[:, 1], n_bins=10, strategy="quantile")
    bins = calibration(chances, labels)
    assert [one.observed.value for one in bins] == pytest.approx(observed)
    assert [one.predicted for one in bins] == pytest.approx(predicted)
    assert len(calibration(chances[:25], labels[:25])) == 2


def test_the_threshold_of_the_costs_gives_the_scores_of_the_costs():
    (chances, labels), costs = world(300, 0), np.array([1, 4])
    points, card = (
        along_threshold(chances, labels, costs=costs),
        evaluate(chances, labels, costs=costs),
    )
    at, yes = points[20], card.classes[1]
    assert (at.threshold, at.flagged, at.caught + at.missed) == (0.2, yes.decided, yes.rows)
    expected = [yes.recall, yes.precision, card.scores["accuracy"], card.scores["cost"]]
    assert [at.recall, at.precision, at.accuracy, at.cost] == pytest.approx(
        [e.value for e in expected]
    )
    assert (points[0].recall, points[-1].precision) == (1, None)


def test_a_ratio_has_fiellers_interval_or_is_undefined():
    above, below = np.array([2.0, 3.1, 2.4, 1.7]), np.array([1.0, 1.3, 0.8, 1.1])
    ratio = estimate_ratio(above, below)
    for end in (ratio.low, ratio.high):
        assert stats.ttest_1samp(above - end * below, 0).pvalue == pytest.approx(0.05)
    assert estimate_ratio(above, below - 1) is None
