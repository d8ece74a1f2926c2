from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from cuedrop import CuedropError, Learner, simulate
from cuedrop.learning import SAMPLERS
from cuedrop.simulation import Arm, Team, load_problem
from cuedrop.simulation.annotators import ANNOTATORS, Sloppy
from cuedrop.simulation.base_rates import told
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

TABLE = "sample:mammographic-mass"
QUICK = {"repeats": 3, "queries": 20, "workers": 1}


@pytest.fixture(scope="module")
def results():
    return simulate(TABLE, hiding=["dropout", "rotate"], **QUICK)


def test_results_do_not_depend_on_the_workers_or_on_the_rest_of_the_grid(results):
    other = simulate([TABLE, "sample:wdbc"], hiding="rotate", **QUICK | {"workers": 2})
    same = other.to_polars("curves").filter(table="mammographic-mass")
    assert same.equals(results.to_polars("curves").filter(pl.col("hiding") != "dropout"))


def test_a_gain_has_the_interval_of_a_paired_t_test(results):
    areas = results.to_pandas("curves").groupby(["arm", "repeat"])["accuracy"].mean()
    expected = stats.ttest_rel(areas["entropy + rotate"], areas["entropy"]).confidence_interval()
    gain = results.score("entropy + rotate").gain
    assert (gain.low, gain.high) == pytest.approx(tuple(expected))


def test_results_display_in_a_notebook(results):
    assert results.verdict in results._repr_html_()


def test_truth_gives_no_wrong_label_and_the_budget_stops_at_80_percent_of_the_pool():
    table = {"x": np.arange(100.0), "y": [0, 1] * 50}
    results = simulate(table, annotators="truth", hiding="none", repeats=1, every=25, workers=1)
    assert results.score("entropy").wrong_labels == 0
    assert results.to_polars("curves")["labels"].unique().sort().to_list() == [25, 50, 56]
    assert results.score("random").effectiveness is None


@pytest.mark.parametrize("hiding", ["dropout", "adaptive"])
def test_permuting_the_true_labels_changes_nothing_for_the_same_answers(hiding):
    settings = Plan(queries=60, every=1, seed=0)
    repeat = set_up(load_problem(TABLE), ANNOTATORS["tuned"], settings, 0)
    shuffled = replace(repeat, pool_labels=np.random.default_rng(0).permutation(repeat.pool_labels))
    one, other = repeat.run(Arm(hiding=hiding)), shuffled.run(Arm(hiding=hiding))
    assert one.wrong != other.wrong
    assert one.scores.tolist() == other.scores.tolist()
    assert one.hidden.tolist() == other.hidden.tolist()


def test_an_annotator_is_handed_only_what_is_shown():
    seen = []

    class Spy:
        def fit(self, pool, labels, rng):
            return lambda shown, row: seen.append(set(shown)) or row % 2

    results = simulate(TABLE, annotators=Spy(), hiding="rotate", **QUICK | {"repeats": 1})
    hidden = results.to_polars("hidden").filter(arm="entropy + rotate")["attribute", "hidden"]
    assert dict(hidden.rows()) == {
        name: 5 * sum(name not in shown for shown in seen[-20:])
        for name in ("age", "shape", "margin", "density")
    }
    assert not any("severity" in shown for shown in seen)


def test_a_team_takes_turns_and_the_learner_knows_who_answers():
    asked = []

    class Listener:
        def rank(self, situation, count):
            asked.append(situation.annotator)
            return SAMPLERS["random"].rank(situation, count)

    arm = Arm(sampler=Listener(), hiding="none", name="heard")
    team = Team(["truth", "truth", Sloppy(flips=1, base=ANNOTATORS["truth"]), "truth"])
    results = simulate(TABLE, annotators=team, arms=[arm], **QUICK | {"repeats": 1})
    assert results.score("heard").wrong_labels == 25
    assert asked == [f"annotator {number}" for number in (1, 2, 3, 4)] * 5


def test_with_outcomes_the_baseline_is_logistic_regression_on_those_alone():
    costs = {"malignant": 4}
    results = simulate(TABLE, outcomes=40, costs=costs, hiding="none", **QUICK | {"repeats": 1})
    plan = Plan(queries=1, every=1, seed=0, outcomes=40)
    repeat = set_up(load_problem(TABLE), ANNOTATORS["truth"], plan, 0)
    encode, truth = Learner(repeat.pool, [0, 1]).encode, repeat.test_labels
    model = LogisticRegression(tol=1e-8).fit(encode(repeat.pool)[:40], repeat.pool_labels[:40])
    chances = model.predict_proba(encode(repeat.test))[:, 1]
    cost = 100 * np.mean(((chances > 0.2) != truth) * np.where(truth, 4, 1))

    alone, asking = results.score(results.baseline.name), results.score("entropy")
    assert (alone.arm, results.metric) == ("outcomes alone", "cost")
    assert alone.area == pytest.approx(cost)
    assert alone.areas["roc_auc"] == pytest.approx(100 * roc_auc_score(truth, chances), abs=0.05)
    assert alone.mean_probability == pytest.approx(100 * chances.mean(), abs=0.05)
    assert alone.commonest["cost"] == pytest.approx(400 * truth.mean())
    assert asking.gain.value == pytest.approx(cost - asking.area)
    assert "Against the 40 known outcomes alone" in results.verdict


def test_the_baseline_and_the_papers_arms_keep_logistic_regression():
    options = QUICK | {"queries": 2, "hiding": ["dropout", "rotate"], "model": "annotator-aware"}
    arms = simulate(TABLE, **options).settings["arms"]
    assert [arm["model"] for arm in arms] == ["logistic regression"] * 3 + ["annotator-aware"]


def test_a_rough_rate_is_wrong_both_ways_by_turns_and_its_range_holds_the_truth():
    def rates(word):
        return [told(word, ("no", "yes"), np.array([0.7, 0.3]), n)["yes"] for n in range(2)]

    assert rates("rough") == pytest.approx([0.378, 0.232], abs=0.001)
    assert all(low < 0.3 < high for low, high in rates("range"))


@dataclass
class Interrupted:
    """Take-the-best, until the file `stop` exists; the second fit makes it."""

    folder: object

    def fit(self, pool, labels, rng):
        if (self.folder / "stop").exists():
            raise KeyboardInterrupt
        if not (self.folder / "go").exists():
            (self.folder / "stop").touch()
        return ANNOTATORS["take-the-best"].fit(pool, labels, rng)


def test_an_interrupted_grid_resumes_but_never_from_other_settings(tmp_path):
    options = QUICK | {"annotators": Interrupted(tmp_path), "checkpoint": tmp_path / "runs"}
    with pytest.raises(KeyboardInterrupt):
        simulate(TABLE, **options)
    (tmp_path / "stop").rename(tmp_path / "go")
    resumed, unbroken = (
        simulate(TABLE, **options),
        simulate(TABLE, **options | {"checkpoint": None}),
    )
    assert resumed.reused == 3
    assert resumed.to_polars("curves").equals(unbroken.to_polars("curves"))
    assert simulate(TABLE, **options, seed=1).reused == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"annotators": "slopy"}, "Did you mean 'sloppy'"),
        ({"target": "sevrity"}, "Did you mean 'severity'"),
        ({"repeats": 0}, "1 or more"),
        ({"base_rates": "half"}, "Unknown base rate"),
        ({"annotators": "tuned+exprt"}, "Did you mean 'expert'"),
        ({"metric": "acuracy"}, "Did you mean 'accuracy'"),
        ({"model": "bosting"}, "Did you mean 'boosting'"),
        ({"outcomes": 600}, "leaves none to ask about. Lower outcomes"),
        ({"costs": {"bad": 5}}, "'bad' is not one of the classes"),
    ],
)
def test_a_mistake_names_its_mend(options, words):
    with pytest.raises(CuedropError, match=words):
        simulate(TABLE, **QUICK | options)
