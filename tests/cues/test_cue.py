from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import recall_score

from cuedrop.cues import Cases, fit_cue
from cuedrop.cues.cue import median_cue, rank_cues
from cuedrop.tables import ColumnSpec

GAP = np.nan


def one_column(values, *, categorical=False, shown=None):
    values = np.array(values, float)[:, None]
    shown = np.ones(len(values), bool) if shown is None else np.array(shown, bool)
    return Cases(
        (ColumnSpec("x", "category" if categorical else "number"),), values, shown[:, None]
    )


def score_of(answers, labels, balanced):
    if not balanced:
        return np.mean(answers == labels)
    return np.mean([np.mean(answers[labels == label] == label) for label in set(labels)])


def every_rule(values, classes, categorical):
    if categorical:
        return (np.array(rule)[values] for rule in product(classes, repeat=5))
    return (
        np.array(rule)[np.searchsorted(cuts, values)]
        for cuts in combinations_with_replacement(range(5), len(classes) - 1)
        for rule in product(classes, repeat=len(classes))
    )


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=14),
    st.booleans(),
    st.booleans(),
)
def test_no_rule_beats_the_fitted_cue(rows, categorical, balanced):
    values, labels = np.array(rows).T
    rules = list(every_rule(values, sorted(set(labels)), categorical))
    best = max(score_of(rule, labels, balanced) for rule in rules)

    cue = fit_cue(one_column(values, categorical=categorical), labels, 0, balanced=balanced)

    if cue is None:
        constant = (np.full(len(labels), label) for label in set(labels))
        assert best == pytest.approx(max(score_of(rule, labels, balanced) for rule in constant))
    else:
        assert cue.score == pytest.approx(best)
        assert score_of(cue.says(values.astype(float)), labels, balanced) == pytest.approx(best)


@pytest.mark.parametrize("categorical", [False, True])
def test_one_value_is_answered_as_many_are(categorical):
    cue = fit_cue(one_column([0, 1, 2, GAP], categorical=categorical), np.array([1, 0, 0, 0]), 0)
    values = np.array([-1, 0, 0.5 * (not categorical), 1, 2, 3, 9, GAP])
    assert [cue.answer(value) for value in values] == cue.says(values).tolist()


def test_a_balanced_cut_finds_a_rare_class():
    values, labels = np.arange(10.0), np.array([0, 0, 0, 0, 0, 0, 0, 1, 0, 0])
    cue = fit_cue(one_column(values), labels, 0)
    assert (cue.cuts, cue.answers) == ((6.5,), (0, 1))
    assert cue.score == pytest.approx(recall_score(labels, values > 6.5, average="macro"))
    assert fit_cue(one_column(values), labels, 0, balanced=False) is None


def test_hidden_cells_are_not_evidence():
    cases = one_column([1, 2, 3, 4, 9, 9, 9], shown=[1, 1, 1, 1, 0, 0, 0])
    for fit in (fit_cue, median_cue):
        cue = fit(cases, np.array([0, 0, 1, 1, 0, 0, 0]), 0)
        assert (cue.cuts, cue.answers, cue.score) == ((2.5,), (0, 1), 1)


@pytest.mark.parametrize("fit", [fit_cue, median_cue])
class TestEitherFit:
    @pytest.mark.parametrize("values", [[3, 3, 3, 3], [GAP] * 4, [3, GAP, 3, GAP]])
    def test_a_constant_is_no_cue(self, fit, values):
        assert fit(one_column(values), np.array([0, 1, 0, 1]), 0) is None

    def test_an_attribute_never_shown_is_no_cue(self, fit):
        assert fit(one_column([1, 2], shown=[0, 0]), np.array([0, 1]), 0) is None

    def test_a_gap_in_a_number_counts_as_the_median(self, fit):
        cue = fit(one_column([1, 2, 5, 5, 9, GAP]), np.array([0, 0, 1, 1, 1, 1]), 0)
        assert cue.answer(GAP) == cue.answer(5) == 1

    def test_a_gap_in_a_category_is_a_level(self, fit):
        cue = fit(one_column([0, 0, GAP, GAP], categorical=True), np.array([0, 0, 1, 1]), 0)
        assert (cue.answer(0), cue.answer(GAP)) == (0, 1)


@pytest.mark.parametrize(
    ("values", "cut"),
    [([0, 0, 0, 0, 1, 1], 0.5), ([0, 0, 1, 1, 1, 2], 0.5), ([0, 1, 1, 1, 2, 2], 1.5)],
)
def test_ties_at_the_median_take_the_more_even_side(values, cut):
    assert median_cue(one_column(values), np.array([0, 0, 0, 1, 1, 1]), 0).cuts == (cut,)


def test_levels_are_ordered_by_their_share_of_positives_before_the_median_cut():
    values = np.repeat([0, 1, 2, 3], 4)
    labels = np.array([1, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0])
    cue = median_cue(one_column(values, categorical=True), labels, 0)
    assert (cue.answers, cue.score) == ((1, 0, 0, 1), 13 / 16)


def test_cues_are_ranked_best_first_in_either_direction():
    values = np.array([[1, 7, 4], [3, 7, 3], [2, 7, 2], [4, 7, 1]], float)
    cases = Cases(
        tuple(ColumnSpec(name, "number") for name in "abc"), values, np.ones((4, 3), bool)
    )
    cues = rank_cues(cases, np.array([0, 0, 1, 1]))
    assert [(cue.column, cue.answers, cue.score) for cue in cues] == [
        (2, (1, 0), 1),
        (0, (0, 1), 0.75),
    ]
