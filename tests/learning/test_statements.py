"""A statement of cues: as a first model, as a prior that answers overturn, and in the masks."""

from datetime import date

import numpy as np
import pytest
from scipy.stats import norm, rankdata
from sklearn.metrics import roc_auc_score

from cuedrop import CuedropError, Learner, Table
from cuedrop.learning.models.habits.judge import infer_habit
from cuedrop.learning.models.scorer import Rows

CLASSES = ["no", "yes"]
VALUES = np.random.default_rng(0).normal(size=(2000, 12))
TRUTH = VALUES[:, :4] @ [1, 0.8, 0.6, 0.5] > 0
CASES = {
    "debt": np.arange(200) / 2,
    "heat": np.random.default_rng(1).permutation(np.linspace(33, 41, 200)),
    "home": ["own", "rent", "other", "own"] * 50,
    "employer": [None, "mill", "shop", "farm", "shop"] * 40,
    "skills": ["sql; go", "go; r", "sql; r; aws", "aws; go", "r"] * 40,
    "since": [date(2000 + n % 20, 1, 1) for n in range(200)],
}


def stated(cues, table=VALUES, classes=CLASSES, **settings):
    learner = Learner(table, classes, **settings)
    learner.state_cues(cues)
    return learner


def by_first_of(*cues):
    return lambda query: CLASSES[next((query.shown[c] > 0 for c in cues if c in query.shown), 0)]


def auc(learner, truth=TRUTH):
    return roc_auc_score(truth, learner.predict_proba(VALUES)[:, 1])


def test_a_statement_alone_adds_normal_scores_with_equal_weights():
    skewed = np.exp(VALUES)
    learner = stated(
        {"yes": {"x0": "high", "x1": "low"}, "no": {"x2": "high", "x0": "low"}}, skewed
    )
    spreadsheet = norm.ppf((rankdata(skewed, axis=0) - 0.5) / 2000)[:, :3] @ [1, -1, -1]
    chances = learner.predict_proba(skewed)[:, 1]
    assert np.corrcoef(np.log(chances / (1 - chances)), spreadsheet)[0, 1] > 0.99
    rival = learner.belief.interview.probabilities(Rows(learner.table))[:, 1]
    assert np.corrcoef(rival, chances)[0, 1] > 0.999


@pytest.mark.parametrize(
    ("name", "direction", "is_meant"),
    [
        ("debt", "low", lambda value: value < 50),
        ("debt", {"above": 80}, lambda value: value > 80),
        ("heat", "extreme", lambda value: not 35 < value < 39),
        ("heat", {"above": 39, "below": 34}, lambda value: not 34 < value < 39),
        ("heat", {"above": 38, "below": 40}, lambda value: 38 < value < 40),
        ("home", ["Rent", "other"], lambda value: value != "own"),
        ("home", "rent", lambda value: value == "rent"),
        ("employer", "missing", lambda value: value is None),
        ("skills", ["SQL"], lambda value: "sql" in value),
        ("since", {"below": date(2004, 6, 1)}, lambda value: value.year < 2005),
    ],
)
def test_each_direction_points_at_its_values(name, direction, is_meant):
    learner = stated({"no": {name: direction}}, CASES)
    expected = ["no" if is_meant(value) else "yes" for value in CASES[name]]
    assert np.mean(learner.predict(CASES) == expected) > 0.9


@pytest.mark.parametrize("count", [1, 10, 40])
@pytest.mark.parametrize(
    ("name", "direction", "is_meant"),
    [
        ("debt", {"above": 80}, lambda value: value > 80),
        ("debt", {"above": 10, "below": 30}, lambda value: 10 < value < 30),
        ("employer", "missing", lambda value: value is None),
        ("skills", ["sql"], lambda value: "sql" in value),
    ],
)
def test_answers_that_agree_keep_what_was_stated(answer, count, name, direction, is_meant):
    learner = stated({"yes": {name: direction}}, CASES, always_show=[name])
    meant = np.array([is_meant(value) for value in CASES[name]])
    answer(learner, np.array(CLASSES)[meant * 1], count)
    said = learner.predict(CASES) == "yes"
    assert said[meant].mean() > 0.6
    assert said[~meant].mean() < 0.15


def test_a_gap_is_within_no_limit():
    table = {"age": [*range(80), *[None] * 20]}
    said = stated({"yes": {"age": {"below": 60}}}, table).predict(table) == "yes"
    assert np.mean(said == (np.arange(100) < 60)) > 0.97


@pytest.mark.parametrize("ordered", [False, True])
def test_a_higher_limit_takes_its_values_from_a_lower_one(ordered):
    cues = {"high": {"debt": {"above": 80}}, "mid": {"debt": {"above": 30}}}
    learner = stated(cues, CASES, ["low", "mid", "high"], ordered=ordered)
    assert learner.predict(CASES)[[20, 110, 185]].tolist() == ["low", "mid", "high"]


def test_answers_count_for_more_than_a_colleagues_bare_statement(answer):
    learner = stated({"yes": {"x0": "low"}}, always_show=["x0"])
    answer(learner, by_first_of("x0"), 25, "kim")
    assert auc(learner, VALUES[:, 0] > 0) > 0.95


def test_two_opposite_statements_leave_doubt():
    learner = stated({"yes": {"x0": "low"}})
    learner.state_cues({"yes": {"x0": "high"}}, "kim")
    assert learner.predict_proba(VALUES) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("ordered", [False, True])
def test_a_statement_is_enough_for_three_classes(ordered):
    cues, classes = {"low": {"x0": "low"}, "high": {"x0": "high"}}, ["low", "mid", "high"]
    thirds = np.array(classes)[np.digitize(VALUES[:, 0], norm.ppf([1 / 3, 2 / 3]))]
    learner = stated(cues, classes=classes, ordered=ordered)
    assert np.mean(learner.predict(VALUES) == thirds) > 0.8


@pytest.mark.parametrize(
    ("cues", "message"),
    [
        ({"maybe": {"debt": "high"}}, r"Use one of \['no', 'yes'\]"),
        ({"no": {"dept": "high"}}, "Did you mean 'debt'.*debt, home, employer"),
        ({"no": {"heat": "high"}}, "Unknown attribute 'heat'"),
        ({"no": {"debt": "big"}}, "'high', 'low', 'extreme', 'missing' or a limit"),
        ({"no": {"home": "high"}}, r"'missing' or a list of its levels \(other, own, rent\)"),
        ({"no": {"home": ["let"]}}, "other, own, rent"),
        ({"no": {"home": []}}, "no direction"),
        ({"no": {"debt": {"over": 3}}}, "above, below"),
        ({"no": {"debt": {"above": "3"}}}, "Give a number"),
        ({"no": {"debt": {"above": float("nan")}}}, "Give a number"),
        ({"no": {"since": {"above": "May"}}}, "Give a date"),
        ({"no": {"debt": "high", "Debt": "low"}}, "named twice"),
        ({"no": {"debt": "high"}, "yes": {"debt": "high"}}, "point to every class"),
        ({"debt": "high"}, "what points to each class"),
    ],
)
def test_a_wrong_statement_is_refused_with_the_right_choices_and_changes_nothing(cues, message):
    learner = stated({"no": {"debt": "high"}}, CASES, never_show=["heat"])
    with pytest.raises(CuedropError, match=message):
        learner.state_cues(cues)
    assert learner.statements == {None: {"no": {"debt": "high"}}}


def test_a_later_statement_replaces_the_earlier_one():
    learner = stated({"yes": {"x5": "high"}})
    assert auc(learner, VALUES[:, 5] > 0) > 0.99
    learner.state_cues({"yes": {"x6": "high"}})
    assert auc(learner, VALUES[:, 6] > 0) > 0.99
    learner.state_cues({})
    assert not learner.is_fitted


@pytest.mark.parametrize("weighs", [False, True])
def test_answers_overturn_a_wrong_direction_and_find_an_unnamed_cue(answer, weighs):
    learner = stated({"yes": {"x1": "low", "x2": "high", "x3": "high"}})
    assert auc(learner) < 0.6
    answer(
        learner,
        np.array(CLASSES)[TRUTH * 1] if weighs else by_first_of("x0", "x1", "x2", "x3"),
        200,
    )
    assert auc(learner) > 0.95
    assert learner.belief.of(None).cues[0] == "x0"


def test_outcomes_overrule_a_statement_and_its_answers(answer):
    learner = stated({"yes": {"x7": "high", "x0": "low"}})
    answer(learner, by_first_of("x7"), 60)
    learner.teach(range(300), np.array(CLASSES)[TRUTH[:300] * 1])
    assert auc(learner) > 0.97


def test_a_restored_learner_goes_on_alike(answer):
    learner, cues = stated({"yes": {"x0": "high", "x1": "high"}}), by_first_of("x0", "x1", "x2")
    answer(learner, cues, 30)
    learner.skip(learner.ask())
    learner.tell(learner.reveal(learner.ask()), "no")
    twin = Learner(VALUES, CLASSES)
    twin.restore(learner.records(), learner.taught, learner.statements)
    assert answer(twin, cues, 20) == answer(learner, cues, 20)


@pytest.mark.parametrize("way_out", ["reveal", "skip"])
@pytest.mark.parametrize("cues", [{}, {"yes": {"x0": "high", "x1": "high"}}])
def test_a_mask_that_cannot_be_answered_is_not_offered_again(cues, way_out):
    learner, known, refusals = stated(cues), ("x0", "x1", "x2"), 0
    for _ in range(300):
        if set(known).isdisjoint((query := learner.ask()).shown):
            refusals += 1
            query = getattr(learner, way_out)(query)
        if query is not None:
            learner.tell(query, by_first_of(*known)(query))
    assert refusals <= 15
    assert learner.belief.of(None).cues[:3] == known


def test_someone_with_one_cue_who_needs_it_gets_whole_rows():
    learner, masks = Learner(VALUES, CLASSES), 0
    for _ in range(150):
        masks += bool((query := learner.ask()).hidden)
        learner.tell(query := learner.reveal(query), by_first_of("x0")(query))
    assert 0 < masks <= 8


def test_skips_at_random_do_not_stop_the_masks():
    learner, lots, masks = Learner(VALUES, CLASSES), np.random.default_rng(0).random(300), []
    for lot in lots:
        masks.append(bool((query := learner.ask()).hidden))
        if lot < 0.15:
            learner.skip(query)
        else:
            learner.tell(query, CLASSES[next(iter(query.shown.values())) > 0])
    assert np.mean(masks[200:]) > 0.7


@pytest.mark.parametrize("says_no", [True, False])
def test_saying_no_when_much_is_hidden_is_told_from_slips(says_no):
    rng, rows = np.random.default_rng(0), np.arange(900)
    shown = rng.random((900, 4)) < 0.4
    shown[rows, rng.integers(4, size=900)] = True
    meant = VALUES[rows, shown.argmax(axis=1)] > 0
    is_put_off = rng.random(900) < (1 - shown.mean(axis=1)) * 0.7
    said = np.where(is_put_off, False if says_no else rng.random(900) < 0.5, meant)
    _, habit = infer_habit(Table(VALUES[:900, :4]).columns, shown, said.astype(np.intp))
    spoiled = np.mean(said != meant)
    assert habit.slip < spoiled / 2 if says_no else habit.slip == pytest.approx(spoiled, abs=0.04)


def test_a_veto_is_hidden_so_that_the_other_cues_are_learned(answer):
    def vetoing(query):
        total = sum(query.shown.get(name, 0) for name in ("x0", "x1", "x2", "x3"))
        return CLASSES[query.shown.get("x4", 0) > -0.4 and total > 0]

    later = answer(Learner(VALUES, CLASSES), vetoing, 300)[150:]
    assert np.mean(["x4" in query.hidden for query in later]) > 0.4


def test_a_habit_is_known_once_answers_stop_moving_it(answer):
    learner = Learner(VALUES, CLASSES)
    answer(learner, np.array(CLASSES)[TRUTH * 1], 20, "kim")
    assert not learner.belief.is_known("kim")
    answer(learner, np.array(CLASSES)[TRUTH * 1], 130, "kim")
    assert learner.belief.is_known("kim")
    answer(learner, np.array(CLASSES)[(VALUES[:, 9] > 0) * 1], 70, "kim")
    assert not learner.belief.is_known("kim")
