import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cuedrop import CuedropError, Dropout, Learner, error_probability
from cuedrop.learning.choosing.hiding.dropout import extreme_pair

CLASSES = ["no", "yes"]


@pytest.mark.parametrize(("degrees", "risk"), [(0, 0.5), (9, 0.4), (27, 0.2), (45, 0), (81, 0.4)])
def test_the_risk_at_known_angles_in_any_quadrant(degrees, risk):
    a, b = 3 * math.cos(math.radians(degrees)), 3 * math.sin(math.radians(degrees))
    assert error_probability(a, b) == pytest.approx(risk)
    assert error_probability([a, -a], [-b, -b]) == pytest.approx([risk, risk])


@given(st.floats(0.01, 5), st.floats(0.01, 5))
def test_the_risk_agrees_with_a_monte_carlo(a, b):
    # The cues disagree on the row (a, -b), and the annotator follows the one that weighs more.
    weights = np.abs(np.random.default_rng(0).normal(size=(2, 100_000)))
    truth, said = weights[0] * a - weights[1] * b > 0, weights[0] > weights[1]
    assert error_probability(a, b) == pytest.approx(np.mean(truth != said), abs=0.006)


@given(st.lists(st.tuples(st.none() | st.integers(0, 9), st.booleans()), min_size=1, max_size=8))
def test_the_pair_search_agrees_with_brute_force(cells):
    distances = np.array([distance for distance, _ in cells], dtype=float)
    hideable = np.array([may_hide for _, may_hide in cells])
    risks = [
        error_probability(distances[near], distances[far])
        for near, far in permutations(range(len(cells)), 2)
        if hideable[near] and distances[near] <= distances[far]
    ]
    pair = extreme_pair(distances, hideable)
    if pair is None:
        assert not risks
    else:
        assert hideable[pair[0]]
        assert error_probability(*distances[list(pair)]) == pytest.approx(max(risks))


def test_the_rule_hides_the_attribute_nearer_its_median_within_the_angle():
    values = np.random.default_rng(0).lognormal(size=(101, 2))
    distances = np.abs(stats.norm.ppf((stats.rankdata(values, axis=0) - 0.5) / 101))
    learner = Learner(values, CLASSES, hiding=Dropout(angle=20))
    for row, (a, b) in enumerate(distances):
        query = learner.ask(row=row)
        angle = math.degrees(math.atan2(min(a, b), max(a, b)))
        assert query.hidden == ((("x0",) if a < b else ("x1",)) if angle <= 20 else ())
        assert set(query.reason.pair) == {"x0", "x1"}
        assert query.reason.risk == pytest.approx(0.5 - angle / 90)


def test_the_signed_rule_hides_the_most_negative_attribute():
    values = np.random.default_rng(0).normal(size=(60, 3))
    scores = stats.norm.ppf((stats.rankdata(values, axis=0) - 0.5) / 60)
    learner = Learner(values, CLASSES, hiding="dropout-signed")
    for row, z in enumerate(scores):
        fires = any(-low >= math.tan(math.radians(27)) * high > 0 for low in z for high in z)
        assert learner.ask(row=row).hidden == ((f"x{z.argmin()}",) if fires else ())


@pytest.mark.parametrize("hiding", ["dropout", "dropout-signed"])
def test_text_and_gaps_have_no_distance_and_the_full_row_is_trained_on(frame, hiding):
    learner = Learner(frame, CLASSES, hiding=hiding)
    queries = [learner.ask(row=row) for row in range(200)]
    hidden = {name for query in queries for name in query.hidden}
    assert hidden == {"income", "debt", "age", "size"}
    assert not any("debt" in query.hidden for query in queries if frame["debt"].isna()[query.row])
    np.testing.assert_array_equal([learner.encode_query(q) for q in queries], learner.encode(frame))


def test_an_angle_out_of_range_is_refused():
    with pytest.raises(CuedropError, match="from 0 to 45"):
        Dropout(angle=80)
