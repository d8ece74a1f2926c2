from itertools import product

import numpy as np
import pytest

from cuedrop import Learner
from cuedrop.cues import Cases
from cuedrop.learning.models.annotators.bins import BINS, Bins
from cuedrop.learning.models.annotators.habit import infer_habit
from cuedrop.tables import ColumnSpec, as_table

RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(300, 6))
VOTES = VALUES > 0
COIN = RNG.random(300) < 0.5
SLIPS = RNG.random(300) < 0.15
SHOWN = RNG.random((300, 6)) < 0.4
SHOWN[~SHOWN.any(axis=1), 5] = True


def habit_of(labels, shown=None, values=VALUES):
    return infer_habit(Cases.of(as_table(values).columns, shown), np.asarray(labels, dtype=np.intp))


def first_shown(order):
    return VOTES[:, order][np.arange(300), SHOWN[:, order].argmax(axis=1)]


@pytest.mark.parametrize(
    ("labels", "explanation", "cues"),
    [
        (VALUES[:, 2] > 0.37, "one_cue", {"x2"}),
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
    one, other = habit_of(labels, values=values), habit_of(labels[order], values=values[order])
    assert one.explanations == pytest.approx(other.explanations, abs=1e-5)
    assert one.reliance == pytest.approx(other.reliance, abs=1e-5)


def test_a_category_votes_by_its_levels():
    homes = np.array(["own", "rent", "boat", "tent"])[np.arange(300) % 4]
    table = {"age": VALUES[:, 0], "home": homes.tolist(), "same": [1] * 300}
    habit = habit_of(np.isin(homes, ["own", "tent"]), values=table)
    assert habit.cues[0] == "home"
    assert habit.order.says[1] == pytest.approx([0.5, 0.5], abs=0.01)


def test_the_chain_over_bins_agrees_with_a_sum_over_every_rule():
    bins = Bins([ColumnSpec("x", "number")], [np.tile([1.5, 2.5, 3.5, 4.5], 6)], np.arange(24))
    evidence = np.zeros((1, BINS, 3))
    evidence[0, :4] = np.random.default_rng(0).normal(size=(4, 3))
    anew = 1 - np.exp(-3 / 4)
    rules = np.array(list(product(range(3), repeat=4)))
    priors = (anew / 3 + (1 - anew) * (np.diff(rules) == 0)).prod(axis=1) / 3
    joint = priors * np.exp(evidence[0, np.arange(4), rules].sum(axis=1))
    votes, average = bins.votes(evidence)
    assert average[0] == pytest.approx(np.log(joint.sum()))
    assert votes[0, :4] == pytest.approx(np.tensordot(joint, np.eye(3)[rules], 1) / joint.sum())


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
