from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import stats

from cuedrop import CuedropError, simulate
from cuedrop.simulation import Arm, load_problem
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

TABLE = "sample:mammographic-mass"
QUICK = {"repeats": 3, "queries": 20, "workers": 1}


@pytest.fixture(scope="module")
def results():
    return simulate(TABLE, hiding=["dropout", "rotate"], **QUICK)


def test_results_do_not_depend_on_the_workers_or_on_the_rest_of_the_grid(results):
    other = simulate([TABLE, "sample:wdbc"], hiding="rotate", **QUICK | {"workers": 2})
    same = other.only(tables=["mammographic-mass"]).to_polars("curves")
    assert same.equals(results.only(arms=["random", "entropy + rotate"]).to_polars("curves"))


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
    ],
)
def test_a_mistake_names_its_mend(options, words):
    with pytest.raises(CuedropError, match=words):
        simulate(TABLE, **QUICK | options)
