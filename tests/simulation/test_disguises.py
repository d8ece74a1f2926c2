import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

from cuedrop import CuedropError, simulate
from cuedrop.simulation import Team, load_problem
from cuedrop.simulation.disguises import DISGUISES, disguised
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

VALUES = np.random.default_rng(0).normal(size=(600, 3))
PROBLEM = load_problem(
    pl.DataFrame(VALUES, ["a", "b", "c"]).with_columns(y=VALUES @ [-4, 2, 1] > 0)
)


def test_every_second_attribute_is_folded_so_that_both_extremes_say_yes():
    a, b, c = (column.numbers for column in disguised(PROBLEM, "folded", 0).table.columns)
    assert spearmanr(abs(a), -VALUES[:, 0])[0] == pytest.approx(1)
    assert spearmanr(abs(c), VALUES[:, 2])[0] == pytest.approx(1)
    assert (a.mean(), a.std()) == pytest.approx((0, 1), abs=0.12)
    assert b.tolist() == VALUES[:, 1].tolist()


def test_the_riskiest_third_is_blank():
    gaps = np.isnan(disguised(PROBLEM, "gaps", 0).table["a"].numbers)
    assert gaps.tolist() == (VALUES[:, 0] < np.quantile(VALUES[:, 0], 1 / 3)).tolist()


@pytest.mark.parametrize("kind", ["list", "text"])
def test_the_first_cues_vote_is_a_word(kind):
    column = disguised(PROBLEM, kind, 0).table["a"]
    says_yes = column.written().str.contains("signal").to_numpy()
    assert column.kind == kind
    assert VALUES[says_yes, 0].max() < VALUES[~says_yes, 0].min()


@pytest.mark.parametrize("name", DISGUISES)
def test_an_annotator_sees_through_a_disguise_and_so_does_the_model(name):
    def answers(problem):
        repeat = set_up(problem, Team("sloppy"), Plan(queries=1, every=1, seed=0), 0)
        return [repeat.answer({"a": repeat.pool["a"].value(row)}, row) for row in range(99)]

    assert answers(disguised(PROBLEM, name, 0)) == answers(PROBLEM)
    results = simulate(PROBLEM, disguise=name, repeats=2, queries=150, every=150, workers=1)
    assert results.settings["disguise"] == name
    assert results.score("entropy + adaptive").finals["roc_auc"] > 85


def test_a_disguise_that_does_not_fit_is_refused():
    with pytest.raises(CuedropError, match="car-evaluation: This disguise needs a number"):
        simulate("sample:car-evaluation", disguise="folded")
    with pytest.raises(CuedropError, match="folded"):
        simulate(PROBLEM, disguise="fold")


def test_whoever_insists_is_shown_the_whole_row():
    results = simulate("sample:wdbc", annotators="insistent", repeats=1, queries=60, workers=1)
    assert results.score("entropy + adaptive").finals["roc_auc"] > 90
