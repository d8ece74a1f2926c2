import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from cuedrop.learning.models.solver import Prior, solve


def problem(width, classes):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, width))
    labels = (values[:, :classes] + rng.normal(size=(200, classes))).argmax(axis=1)
    return np.column_stack([values, np.ones(200)]), labels, rng.uniform(0.5, 2, 200)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("width", [5, 100, 900])
def test_it_has_the_optimum_of_scikit_learn_however_wide_the_design(width, classes):
    design, labels, weights = problem(width, classes)
    rival = LogisticRegression(solver="newton-cg", tol=1e-10).fit(design[:, :-1], labels, weights)
    fit = solve(design, labels, weights, np.zeros(len(rival.coef_) * (width + 1)))
    assert fit.draws.reshape(-1, width + 1)[:, :-1] == pytest.approx(rival.coef_, abs=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [5, 900])
def test_a_prior_scales_the_penalty(width, form):
    design, labels, weights = problem(width, 3)
    size = 3 * (width + 1)
    prior = Prior(np.zeros(size), 0.5 * sparse.eye_array(size, format="csc"))
    fit = solve(form(design), labels, weights, np.zeros(size), prior=prior)
    rival = LogisticRegression(C=0.25, fit_intercept=False, solver="newton-cg", tol=1e-10)
    expected = rival.fit(design, labels, weights).coef_.ravel()
    assert 0.5 * fit.draws == pytest.approx(expected, abs=1e-5)


def test_the_covariance_is_the_inverse_of_the_curvature():
    design, labels, weights = problem(3, 2)
    mean = np.array([1.0, 0, 0, 0])
    fit = solve(design, labels, weights, np.zeros(4), prior=Prior(mean, sparse.eye_array(4)))
    chances = expit(design @ (mean + fit.draws))
    assert design.T @ (weights * (labels - chances)) == pytest.approx(fit.draws, abs=1e-6)
    covariance = np.linalg.inv(design.T * (weights * chances * (1 - chances)) @ design + np.eye(4))
    assert fit.variances() == pytest.approx(covariance.diagonal(), rel=0.01)
    assert fit.variance_along(np.ones(4)) == pytest.approx(covariance.sum(), rel=0.01)
