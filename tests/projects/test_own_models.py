import os
import threading

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB

from cuedrop import CuedropError, Project


def test_boosting_learns_what_no_line_can(start):
    values = np.random.default_rng(0).normal(size=(600, 2))
    truth = np.where(values[:, 0] * values[:, 1] > 0, "approve", "decline")
    data = {"a": values[:, 0], "b": values[:, 1]}
    project = start(data=data, model="boosting", hiding="none")
    project.import_answers({"row": list(range(300)), "y": truth[:300].tolist()}, label="y")
    assert np.mean(project.predict(data)[300:] == truth[300:]) > 0.85
    project.configure(model="logistic")
    assert np.mean(project.predict(data)[300:] == truth[300:]) < 0.7


def test_ones_own_classifier_is_passed_again_on_opening(start, truth, loans):
    with start(model=GaussianNB()) as project:
        project.import_answers({"row": list(range(40)), "y": truth[:40]}, label="y")
        expected = project.predict_proba(loans)
    with Project.open(project.path, model=GaussianNB()) as again:
        assert again.predict_proba(loans) == pytest.approx(expected)
    with Project.open(project.path) as without:
        assert len(without.labels()) == 40
        for needs_it in (without.ask, without.predictions):
            with pytest.raises(CuedropError, match=r"GaussianNB.*Pass it again"):
                needs_it()
    with pytest.raises(CuedropError, match="model is GaussianNB"):
        Project.open(project.path, model="boosting")


def test_a_slow_model_chooses_rows_from_another_process(start, loans, label):
    class DoubtsTheOld(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            assert not fitted_here, "an annotator waited for this"
            return self

        def predict_proba(self, X):
            chances = np.clip(0.2 + X[:, 2] / 10, 0, 0.5)
            return np.column_stack([1 - chances, chances])

    class Here:
        """True here, and false in any process that it is sent to."""

        def __reduce__(self):
            return bool, ()

    fitted_here = Here()
    project = start(model=DoubtsTheOld(), hiding="none", exclude=["ref"])
    label(project, 12)
    assert project.in_background(Project.progress, annotator="ann").answered == 12
    project.in_background(
        Project.summary
    )  # The worker takes jobs in order, so a list has come by now.
    ages = [loans["age"][card.row] for card in label(project, 5)]
    assert min(ages) >= 66


def test_a_worker_that_prints_fails_or_dies_is_told_of_and_replaced(start, truth):
    class Fragile(GaussianNB):
        def fit(self, X, y):
            print("fitting", flush=True)
            if len(y) == 20:
                os._exit(1)
            return super().fit(X, y)

    project = start(model=Fragile(), hiding="none")
    with pytest.raises(CuedropError, match="no model yet"):
        project.in_background(Project.predictions)
    project.import_answers({"row": list(range(20)), "y": truth[:20]}, label="y")
    with pytest.raises(CuedropError, match="has stopped"):
        project.in_background(Project.predictions)
    project.import_answers({"row": [20], "y": truth[20:21]}, label="y")
    assert project.in_background(Project.predictions).equals(project.predictions())


def test_a_classifier_that_cannot_be_sent_to_the_worker_is_named_as_the_cause(start):
    model = GaussianNB()
    model.lock = threading.Lock()
    with pytest.raises(CuedropError, match="can be pickled"):
        start(model=model).in_background(Project.summary)


def test_slow_work_goes_on_with_the_open_file_when_another_takes_its_name(start, label):
    project = start(model="boosting")
    project.backup(earlier := project.path.with_stem("earlier"))
    label(project, 1)
    project.path.unlink()
    assert len(project.in_background(Project.labels)) == 1
    earlier.rename(project.path)
    assert len(project.in_background(Project.labels)) == 1
