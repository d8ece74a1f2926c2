from itertools import product

import numpy as np
import pytest
from scipy.stats import norm, rankdata
from sklearn.linear_model import LogisticRegression

from cuedrop import Table
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.simulation.annotators.heuristics import Novice
from cuedrop.simulation.annotators.protocol import SEE_MORE

WEIGHING = ("lens", "anchored", "veto")
NAMES = "abcdef"


def fit(name, columns, labels):
    return ANNOTATORS[name].fit(Table(columns), np.array(labels), np.random.default_rng(0))


@pytest.fixture(scope="module")
def flags():
    """Six flags that match the label on 95%, 90%, ... of the rows, so that `a` is the best."""
    labels = np.tile([0, 1], 100)
    return {n: labels ^ (np.arange(200) < 10 * (k + 1)) for k, n in enumerate(NAMES)}, labels


def tree(votes):
    first, second, third = [*votes, votes[-1], votes[-1]][:3]
    return int(first or (second and third))


def tally(votes):
    share = np.mean(votes[:5])
    return votes[0] if share == 0.5 else int(share > 0.5)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("take-the-best", lambda v: v[0]),
        ("tuned", lambda v: v[0]),
        ("tree", tree),
        ("tally", tally),
    ],
)
def test_each_heuristic_on_every_row_under_every_mask(flags, name, rule):
    answer = fit(name, *flags)
    for cells in product([0, 1, None], repeat=6):
        shown = {name: cell for name, cell in zip(NAMES, cells, strict=True) if cell is not None}
        if shown:
            assert answer(shown, 0) == rule(list(shown.values())), shown


def test_take_the_best_cuts_at_the_median_and_tuned_where_the_classes_part():
    pool = {"x": np.arange(100.0)}, [0] * 80 + [1] * 20
    for name, answers in [("take-the-best", [0, 1, 1]), ("tuned", [0, 0, 1])]:
        assert [fit(name, *pool)({"x": x}, 0) for x in (40, 60, 90)] == answers


def test_sloppy_flips_fifteen_percent():
    labels = np.tile([0, 1], 2000)
    answer = fit("sloppy", {"x": labels}, labels)
    assert np.mean([answer({"x": 0}, row) for row in range(4000)]) == pytest.approx(0.15, abs=0.015)


def test_biased_puts_the_fourth_cue_first_and_narrow_guesses_beyond_the_third(flags):
    biased, narrow = fit("biased", *flags), fit("narrow", *flags)

    def yeses(answer, shown):
        return np.mean([answer(shown, row) for row in range(200)])

    assert yeses(biased, {"a": 0, "b": 0, "c": 0, "d": 1}) == pytest.approx(0.9, abs=0.06)
    assert yeses(biased, {"a": 0, "b": 1, "e": 1}) == pytest.approx(0.1, abs=0.06)
    assert yeses(narrow, {"c": 1, "d": 0}) == pytest.approx(0.9, abs=0.06)
    assert yeses(narrow, {"d": 1, "e": 1}) == yeses(narrow, {"d": 0}) == pytest.approx(0.5, abs=0.1)


def test_a_novice_often_has_a_weak_cue_backwards_and_never_a_strong_one():
    labels, rows = np.tile([0, 1], 200), np.arange(400)
    pool = Table({"strong": labels ^ (rows < 20), "weak": labels ^ (rows < 180)})
    novices = [Novice().fit(pool, labels, np.random.default_rng(seed)) for seed in range(40)]
    assert all(answer({"strong": 1, "weak": 0}, 0) == 1 for answer in novices)
    assert 0.1 < np.mean([answer({"weak": 1}, 0) == 0 for answer in novices]) < 0.45


def right_by_a_noisy_sum(values, lens):
    """The accuracy of cutting noisy normal scores in thirds."""
    labels = np.repeat([2, 0, 1], 300)
    ranks = -np.arange(900) if values.dtype.kind == "f" else labels
    grades = norm.ppf((rankdata(ranks) - 0.5) / 900)
    noisy = grades / grades.std() + np.random.default_rng(1).normal(0, lens.noise, (50, 900))
    said = np.digitize(noisy, np.quantile(noisy, [1 / 3, 2 / 3]))
    said[:, grades < np.quantile(grades, lens.veto, method="lower")] = 0
    return np.mean(said == labels)


@pytest.mark.parametrize("kind", ["numbers", "words"])
@pytest.mark.parametrize("name", ANNOTATORS)
def test_every_annotator_takes_three_classes(name, kind):
    labels = np.repeat([2, 0, 1], 300)
    values = np.arange(900) / 2 if kind == "numbers" else np.repeat(["red", "tan", "jet"], 300)
    answer = fit(name, {"x": values}, labels)
    given = np.array([answer({"x": x}, row) for row, x in enumerate(values.tolist())])
    right = {"sloppy": 0.85, "guesser": 1 / 3, "swapper": 0}
    right |= dict.fromkeys(["novice", "narrow", "biased", "limited", "insistent"], 0.9)
    right |= {"wary": 0.85} | {n: right_by_a_noisy_sum(values, ANNOTATORS[n]) for n in WEIGHING}
    assert np.mean(given == labels) == pytest.approx(right.get(name, 1), abs=0.04)
    assert set(given) == {0, 1, 2}


def test_the_expert_fills_in_what_is_hidden_by_regression():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(400, 3)) @ [[1, 0.8, 0], [0, 0.6, 0], [0, 0, 1]]
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    labels = (values @ [2, -0.5, 1] + rng.logistic(size=400) > 0).astype(int)
    answer, model = fit("expert", values, labels), LogisticRegression().fit(values, labels)
    filled = values.copy()
    filled[:, 0] = values[:, 1:] @ np.linalg.lstsq(values[:, 1:], values[:, 0])[0]
    given = [answer({"x1": b, "x2": c}, 0) for _, b, c in values]
    assert np.mean(given == model.predict(filled)) > 0.995


def test_shown_only_a_cue_that_they_do_not_know_one_guesses_and_the_other_insists(flags):
    limited, insistent = (fit(name, *flags) for name in ("limited", "insistent"))
    assert np.mean([limited({"f": 1}, row) for row in range(200)]) == pytest.approx(0.1, abs=0.06)
    assert {insistent({"f": 1}, row) for row in range(200)} == {SEE_MORE}
    assert all(insistent({"e": 1}, row) == limited({"e": 1}, row) for row in range(200))


def test_the_wary_say_no_more_often_the_more_is_hidden(flags):
    answer = fit("wary", *flags)
    whole, half = (
        np.mean([answer(dict.fromkeys(names, 1), row) for row in range(200)])
        for names in (NAMES, "abc")
    )
    assert (whole, half) == pytest.approx((0.85, 0.85 * 0.75), abs=0.07)


def test_those_who_weigh_add_nothing_for_what_is_hidden_and_one_of_them_has_a_veto():
    values = np.random.default_rng(0).normal(size=(2000, 4))
    labels = (values @ [4, 3, 2, 1.3] > 0).astype(int)
    lens, anchored, veto = (fit(name, values, labels) for name in WEIGHING)

    def yes(answer, *numbers):
        shown = {f"x{place}": number for place, number in enumerate(numbers)}
        return np.mean([answer(shown, row) for row in range(300)])

    assert yes(lens, 0) == pytest.approx(0.5, abs=0.1)
    assert yes(lens, 1, -1, -1) < 0.5 < yes(anchored, 1, -0.7, -0.7)
    assert (yes(lens, 2, 2, 2, -0.5), yes(veto, 2, 2, 2, -0.5), yes(veto, 2, 2, 2, -0.3)) == (
        1,
        0,
        1,
    )
