from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from cuedrop import CuedropError
from cuedrop.evaluation import along_top, precision_at


@pytest.mark.parametrize("k", range(1, 7))
def test_ties_get_the_mean_of_every_way_to_break_them(k):
    scores, members = np.array([3, 2, 2, 2, 1, 1]), np.array([0, 1, 0, 1, 1, 0], bool)
    orders = [sorted(order, key=lambda row: -scores[row]) for order in permutations(range(6))]
    found = precision_at(scores, members, k)
    assert found.precision.value == pytest.approx(np.mean([members[one[:k]] for one in orders]))
    assert (found.k, found.base_rate) == (k, 0.5)


def test_the_rows_of_one_case_count_as_one_where_they_agree():
    members, scores = np.repeat([True, True, True, False] * 4, 5), -np.arange(80)
    for cases, counts in [(None, (30, 40)), (np.arange(80) // 5, (5, 7))]:  # 8 cases, less one
        found = precision_at(scores, members, 40, cases=cases).precision
        expected = stats.binomtest(*counts).proportion_ci(method="wilson")
        assert (found.value, found.low, found.high) == pytest.approx((0.75, *expected))


def test_saturated_probabilities_do_not_tie_and_sizes_stop_at_half():
    logits, labels = np.outer(100 + np.arange(20), [0, 1]), np.repeat([0, 1], [15, 5])
    assert [(one.k, one.precision.value) for one in along_top(logits, labels)] == [
        (5, 1),
        (10, 0.5),
    ]
    assert along_top(logits[:9], labels[:9]) == []


@pytest.mark.parametrize("k", [0, 3])
def test_a_size_that_the_rows_cannot_fill_is_refused(k):
    with pytest.raises(CuedropError, match="k"):
        precision_at(np.arange(2.0), np.ones(2, bool), k)
