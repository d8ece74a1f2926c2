from itertools import product

import numpy as np
import pytest

from cuedrop import Learner
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.bins import RANGES, Bins
from cuedrop.learning.models.habits.judge import Judge, infer_habit
from cuedrop.learning.models.habits.rules import Rules
from cuedrop.tables import as_table

RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(300, 6))
VOTES = VALUES > 0
COIN = RNG.random(300) < 0.5
SLIPS = RNG.random(300) < 0.15
SHOWN = RNG.random((300, 6)) < 0.4
SHOWN[~SHOWN.any(axis=1), 5] = True


def habit_of(labels, shown=None, values=VALUES):
    columns = [column for column in as_table(values).columns if column.is_attribute]
    shown = np.ones((len(labels), len(columns)), dtype=bool) if shown is None else shown
    return infer_habit(columns, shown, np.asarray(labels, dtype=np.intp))[1]


def first_shown(order):
    return VOTES[:, order][np.arange(300), SHOWN[:, order].argmax(axis=1)]


@pytest.mark.parametrize(
    ("labels", "explanation", "cues"),
    [
        (VALUES[:, 2] > 0.37, "one_cue", {"x2"}),
        (abs(VALUES[:, 3]) > 1, "one_cue", {"x3"}),
        (VOTES[:, 2] ^ SLIPS, "one_cue", {"x2"}),
        (np.digitize(VALUES[:, 4], [-0.7, 0, 0.7]), "one_cue", {"x4"}),
        (VOTES[:, 1] | (VOTES[:, 3] & VOTES[:, 5]), "few_cues", {"x1", "x3", "x5"}),
        (VOTES[:, :3].sum(axis=1) > 1, "few_cues", {"x0", "x1", "x2"}),
        (VALUES[:, 1:5].sum(axis=1) > 0, "weighted_sum", {"x1", "x2", "x3", "x4"}),
        (VALUES[:, :3].argmax(axis=1), "weighted_sum", {"x0", "x1", "x2"}),
        (COIN, "guessing", set()),
        (np.zeros(300), "guessing", set()),
    ],
)
def test_each_way_of_deciding_is_recognised_with_its_cues(labels, explanation, cues):
    habit = habit_of(labels)
    assert getattr(habit.explanations, explanation) > 0.8
    assert set(habit.cues[: len(cues)]) == cues
    assert habit.reliance.sum() == pytest.approx(1 - habit.explanations.guessing)


def test_masks_reveal_the_order_of_the_cues_and_the_slip_rate():
    habit = habit_of(first_shown([3, 0, 4, 1, 2, 5]) ^ SLIPS, SHOWN)
    assert habit.order.ranks.argsort()[:3].tolist() == [3, 0, 4]
    assert habit.slip == pytest.approx(SLIPS.mean(), abs=0.04)
    assert habit.order.decided[3] == pytest.approx(SHOWN[:, 3].sum(), rel=0.15)


def test_cues_that_only_bring_guesses_are_found_to_be_unused():
    knows_one = SHOWN[:, :2].any(axis=1)
    habit = habit_of(np.where(knows_one, first_shown([0, 1]), COIN), SHOWN)
    assert habit.order.used[:2].min() > 0.99
    assert habit.order.used[2:].mean() < 0.5
    assert habit.slip < 0.06


@pytest.mark.parametrize("copies", [1, 40])
def test_the_order_of_the_answers_makes_no_difference_even_when_they_are_thinned(copies):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(300 * copies, 6))
    labels = (values[:, 0] > 0) ^ (rng.random(len(values)) < 0.3)
    order = rng.permutation(len(values))
    judge, shown = Judge(as_table(values).columns, np.arange(300)), np.ones(values.shape, bool)
    one, other = (
        judge.habit(rows, shown, labels[rows].astype(np.intp), 2)
        for rows in (np.sort(order), order)
    )
    assert one.explanations == pytest.approx(other.explanations, abs=1e-5)
    assert one.reliance == pytest.approx(other.reliance, abs=1e-5)


def test_a_category_votes_by_its_levels():
    homes = np.array(["own", "rent", "boat", "tent"])[np.arange(300) % 4]
    table = {"age": VALUES[:, 0], "home": homes.tolist(), "same": [1] * 300}
    habit = habit_of(np.isin(homes, ["own", "tent"]), values=table)
    assert habit.cues[0] == "home"
    assert habit.order.says[1] == pytest.approx([0.5, 0.5], abs=0.01)


def votes_of_four_bins(classes):
    """Random evidence on four equally common values, and what the rules make of it."""
    rules = Rules(Bins(as_table({"x": np.tile([1.5, 2.5, 3.5, 4.5], 6)}).columns, np.arange(24)))
    evidence = np.zeros((classes, 1, RANGES + 1))
    evidence[:, 0, :4] = np.random.default_rng(0).normal(size=(classes, 4))
    votes, average = rules.votes(evidence)
    return evidence[:, 0, :4].T, votes[:, 0, :4].T, average[0, 0]


def assert_sums_over(rules, priors, classes):
    evidence, votes, average = votes_of_four_bins(classes)
    joint = priors * np.exp(evidence[np.arange(4), rules].sum(axis=1))
    assert average == pytest.approx(np.log(joint.sum()))
    assert votes == pytest.approx(np.tensordot(joint, np.eye(classes)[rules], 1) / joint.sum())


def test_the_chain_over_bins_agrees_with_a_sum_over_every_rule():
    anew, rules = 1 - np.exp(-3 / 4), np.array(list(product(range(3), repeat=4)))
    assert_sums_over(rules, (anew / 3 + (1 - anew) * (np.diff(rules) == 0)).prod(axis=1) / 3, 3)


def test_cuts_and_bands_agree_with_a_sum_over_every_rule():
    rules = np.array(
        [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1], [0, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 0]]
    )
    # A rule's weight is p(1 - p), for its share p. Two of the bands lie 1/8 off the centre.
    cuts, off_centre = np.array([3, 4, 3]), 3 / (1 + (0.125 / prior.BAND_OFF_CENTRE) ** 2)
    bands = np.array([off_centre, 4, off_centre])
    priors = np.append((1 - prior.BANDS) * cuts / cuts.sum(), prior.BANDS * bands / bands.sum())
    assert_sums_over(np.vstack([rules, 1 - rules]), np.tile(priors, 2) / 2, 2)


def test_a_revised_answer_leaves_the_belief_that_the_final_answers_give():
    def learner_told(labels):
        learner = Learner(VALUES, [False, True])
        for row in range(40):
            learner.tell(learner.ask(row=row), labels[row])
        return learner

    revised = learner_told(VOTES[:, 0])
    revised.snapshot()
    revised.revise(3, not VOTES[2, 0])
    fresh = Learner(VALUES, [False, True])
    fresh.restore(revised.records())
    assert revised.belief.of(None).explanations == fresh.belief.of(None).explanations
    assert revised.predict_proba(VALUES) == pytest.approx(fresh.predict_proba(VALUES), abs=1e-9)
    assert revised.ask() == fresh.ask()


def test_the_word_of_a_later_cue_is_found_where_the_first_is_hidden():
    found = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        x, has = rng.normal(size=200), rng.random((200, 8)) < 0.4
        tags = [";".join(["any", *(f"w{n}" for n in np.flatnonzero(own))]) for own in has]
        table = as_table({"x": x, "tags": tags})
        shown = np.column_stack([np.arange(200) >= 16, np.ones(200, bool)])
        labels = np.where(shown[:, 0], x > 0, has[:, 3]).astype(np.intp)
        order = Judge(table.columns, np.arange(200)).order(np.arange(200), shown, labels, 2)
        found.append(table["tags"].spec.words[order.bins.words[1][0]])
    assert found == ["w3"] * 8
