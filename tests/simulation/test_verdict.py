"""The verdict on runs whose scores are set by hand."""

from dataclasses import replace

import numpy as np
import pytest

from cuedrop.simulation import Arm, Results, Team, load_problem, simulate
from cuedrop.simulation.arms import BASELINE, RANDOM
from cuedrop.simulation.running.grid import Grid
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import Run

PLAIN_RUN = Run(
    labels=np.array([1]),
    scores=np.zeros((6, 1)),
    commonest=np.array([50, 50, 50, 50, 25, 50]),
    mean_probabilities=np.array([0.5, 0.5]),
    wrong=0,
    revealed=0,
    hidden=np.zeros(1),
)


def results(*, entropy, hiding, stated=None, alone=None, commonest=50, metric="accuracy"):
    """Each arm is (accuracy, AUC). Random sampling is 1.5 points more accurate than entropy."""
    frank = Arm(interview="frank")
    grid = Grid(
        problems={"t": load_problem({"x": np.arange(20.0), "y": [0, 1] * 10}, name="t")},
        annotators={"tuned": Team("tuned")},
        arms=(RANDOM, BASELINE, Arm(), *([frank, frank.interview_alone] if stated else [])),
        repeats=3,
        plan=Plan(queries=1, every=1, seed=0),
        metric=metric,
    )
    levels = {"random": (entropy[0] + 1.5, 50), "entropy": entropy, "entropy + adaptive": hiding}
    levels |= {frank.name: stated, "frank interview alone": alone}

    def scores(accuracy, auc):
        return np.array([accuracy, 50, auc, 50, 25, 100 - accuracy])

    def run(cell):
        noise = 0.1 * (cell.repeat - 1) * (cell.arm not in ("entropy", "frank interview alone"))
        own = scores(*levels[cell.arm])[:, None] + noise
        return replace(PLAIN_RUN, scores=own, commonest=scores(commonest, 50))

    return Results(grid, {cell: run(cell) for cell in grid.cells()})


@pytest.mark.parametrize(
    ("hiding", "opening"),
    [
        ((70, 85), "helped here: it improved the ranking, and did not clearly change the"),
        ((68, 85), "had mixed effects here: it improved the ranking, and worsened the decisions"),
        ((68, 78), "hurt here: it worsened the ranking and the decisions"),
        ((70, 80), "made no clear difference here"),
    ],
)
def test_the_verdict_speaks_of_ranking_and_decisions_beside_the_rival(hiding, opening):
    verdict = results(entropy=(70, 80), hiding=hiding).verdict
    assert "The figures for adaptive include a change of model" in verdict
    assert verdict.startswith(f"Hiding {opening}")
    assert f"the commonest class (accuracy {hiding[0]}.0 against 50.0)" in verdict


@pytest.mark.parametrize("metric", ["accuracy", "cost"])
def test_a_large_gain_below_the_commonest_class_is_not_praised(metric):
    verdict = results(entropy=(60, 80), hiding=(79, 80), commonest=92, metric=metric).verdict
    assert verdict.startswith("The decisions were no better than always answering the commonest")
    assert "a gain of 19.0 points" in verdict
    assert "helped" not in verdict


@pytest.mark.parametrize(
    ("alone", "finding"),
    [
        ((70, 85), "beat the frank interview alone: they improved the ranking and the decisions."),
        ((70, 95), "only partly beat the frank interview alone: they improved the decisions, and"),
        ((75, 90), "did not clearly beat the frank interview alone. With"),
        ((75, 95), "did worse than the frank interview alone: they worsened the ranking"),
    ],
)
def test_the_verdict_opens_with_whether_the_answers_beat_the_interview_alone(alone, finding):
    verdict = results(entropy=(70, 80), hiding=(72, 83), stated=(75, 90), alone=alone).verdict
    assert verdict.startswith(f"The answers {finding}")
    assert "the frank statements improved the ranking and the decisions" in verdict
    # Hiding gets no credit for the statements, and no praise where they alone do as well.
    assert "adaptive gave a gain of 3.0 points in AUC" in verdict
    assert ("Hiding helped" in verdict) == (alone[0] == 70)


def test_a_loss_is_called_a_loss():
    found = results(entropy=(70, 80), hiding=(68, 85))
    assert "a loss of 2.0 points in accuracy (-2.2 to -1.8)" in found.verdict
    assert "a loss of 1.5 points in accuracy" in found.score("entropy").effectiveness_note


def test_of_many_cases_the_clear_loss_is_quoted_and_not_a_larger_one_that_may_be_luck():
    arms, people = (BASELINE, Arm(), Arm(hiding="dropout")), ["tuned", "expert", "tally"]
    grid = Grid(
        problems={"t": load_problem({"x": np.arange(20.0), "y": [0, 1] * 10}, name="t")},
        annotators={name: Team(name) for name in people},
        arms=arms,
        repeats=3,
        plan=Plan(queries=1, every=1, seed=0),
        metric="accuracy",
    )
    leads = {
        ("expert", "entropy + dropout"): [-1.1, -1, -0.9],
        ("tally", "entropy + dropout"): [-12, -3, 6],
        ("tuned", "entropy + adaptive"): [4.9, 5, 5.1],
    }

    def run(cell):
        accuracy = 80 + leads.get((cell.annotator, cell.arm), [0] * 3)[cell.repeat]
        scores = np.array([[accuracy, 50, 80, 50, 25, 20]], float).T
        return replace(PLAIN_RUN, scores=scores)

    verdict = Results(grid, {cell: run(cell) for cell in grid.cells()}).verdict
    assert "at worst dropout with expert gave a loss of 1.0 points in accuracy" in verdict
    assert "at best adaptive with tuned gave a gain of 5.0 points in accuracy" in verdict
    assert "loss of 3.0" not in verdict
    assert len(verdict) < 550


def test_with_costs_the_rival_is_the_cheapest_class():
    rng = np.random.default_rng(0)
    table = {"x": rng.normal(size=200), "risk": ["bad"] * 60 + ["good"] * 140}
    found = simulate(table, costs={"bad": 5}, repeats=2, queries=10, workers=1)
    score = found.score("entropy")
    assert (score.commonest["cost"], score.cheapest["cost"]) == pytest.approx((150, 70))
    assert "always answering the cheapest class (cost" in found.verdict
    assert "against 70.0)" in found.verdict
    assert "commonest" not in found.verdict
