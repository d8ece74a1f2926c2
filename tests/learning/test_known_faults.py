"""Faults that other active-learning libraries have had."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from cuedrop import CuedropError, Learner, PoolExhaustedError

CLASSES = ["no", "yes"]


def test_a_start_with_one_class_keeps_asking_and_seeks_out_the_other(answer):
    values = np.random.default_rng(0).normal(size=(500, 2))
    values[:10] += 8
    labels = ["yes"] * 10 + ["no"] * 490
    learners = [Learner(values, CLASSES, seed=seed) for seed in range(20)]
    for learner in learners:
        answer(learner, labels, 20)
    # Twenty random rows hold one of the ten with a chance of a third.
    assert sum(learner.is_fitted for learner in learners) >= 16


def test_positions_stay_as_the_pool_shrinks(frame, truth, answer):
    queries = answer(Learner(frame, CLASSES, hiding="none"), truth, 200)
    assert sorted(query.row for query in queries) == list(range(200))
    assert all(query.shown["age"] == frame["age"].iloc[query.row] for query in queries)


@pytest.mark.parametrize("index", [range(199, -1, -1), [f"row {n % 7}" for n in range(200)]])
def test_the_index_of_a_frame_is_ignored(frame, truth, answer, index):
    runs = (answer(Learner(data, CLASSES), truth, 15) for data in (frame, frame.set_axis(index)))
    plain, indexed = ([(query.row, query.shown) for query in run] for run in runs)
    assert plain == indexed


@pytest.mark.parametrize("classes", [["no", "yes"], [7, 3], [False, True], [0, "one"], ["1", "0"]])
def test_labels_come_back_in_their_own_type(classes):
    table = {"x": [0.0, 1.0, 9.0, 10.0]}
    learner = Learner(table, classes)
    learner.teach([0, 3], classes)
    expected = [repr(classes[0])] * 2 + [repr(classes[1])] * 2
    for model in (learner, learner.model):
        assert [repr(label) for label in model.predict(table).tolist()] == expected


def test_equal_rows_keep_their_own_labels_and_come_once_in_a_batch():
    learner = Learner({"x": [1, 1, 1, 1, 5, 5]}, CLASSES)
    learner.teach([0, 4], CLASSES)
    batch = learner.ask_batch(4)
    assert sorted(query.row for query in batch) == [1, 2, 3, 5]
    for query in batch:
        learner.tell(query, CLASSES[query.row % 2])
    labels = {record.row: record.label for record in learner.records()}
    assert labels == {1: "yes", 2: "no", 3: "yes", 5: "yes"}


def test_the_callers_data_is_unchanged(frame, truth, answer):
    array = frame[["income", "debt", "age"]].to_numpy().copy()
    before = array.copy(), frame.copy(deep=True)
    for data in (array, frame):
        learner = Learner(data, CLASSES, hiding="rotate")
        answer(learner, truth, 20)
        learner.predict(data)
    np.testing.assert_array_equal(array, before[0])
    assert array.flags.writeable
    assert frame.equals(before[1])


def test_an_exhausted_pool_says_what_to_do():
    learner = Learner({"x": [1, 2]}, CLASSES)
    learner.ask_batch(2)
    with pytest.raises(PoolExhaustedError, match=r"all 2 are labelled.*`release`"):
        learner.ask()


def test_a_failed_fit_is_an_error_and_loses_nothing(frame, truth):
    learner = Learner(frame, CLASSES, model=KNeighborsClassifier(5))
    learner.teach([truth.index("no"), truth.index("yes")], CLASSES)
    with pytest.raises(CuedropError, match="KNeighborsClassifier could not be fitted to 2 labels"):
        learner.ask()
    learner.teach(range(100, 110), truth[100:110])
    assert learner.ask().id == 1


def test_a_second_tell_counts_once(frame, truth, answer):
    learner = Learner(frame, CLASSES)
    query = answer(learner, truth, 10)[-1]
    before = learner.predict_proba(frame)
    learner.tell(query.id, truth[query.row])
    with pytest.raises(CuedropError, match="Revise it"):
        learner.tell(query, "no" if truth[query.row] == "yes" else "yes")
    np.testing.assert_array_equal(learner.predict_proba(frame), before)
