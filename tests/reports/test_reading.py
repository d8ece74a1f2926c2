"""The reports as people read them, on a phone too."""

import re

import numpy as np
import pytest

from cuedrop import audit_decisions, simulate
from cuedrop.learning import HIDING_POLICIES, SAMPLERS
from cuedrop.simulation import glossary
from cuedrop.simulation.annotators.catalogue import ANNOTATORS
from cuedrop.simulation.results.figures import curves_figure
from cuedrop.trials import conclude
from tests.trials.test_comparison import evidence, second_is_right


@pytest.fixture(scope="module")
def results():
    return simulate(
        "sample:wdbc", annotators=["sloppy+tally"], repeats=2, queries=20, every=10, workers=1
    )


def test_every_name_has_a_meaning():
    assert glossary.ANNOTATORS.keys() == ANNOTATORS.keys()
    assert glossary.POLICIES.keys() == HIDING_POLICIES.keys()
    assert glossary.SAMPLERS.keys() == SAMPLERS.keys()


def test_a_rival_that_is_far_off_is_written_and_does_not_flatten_the_curves(results):
    [axes] = curves_figure(results.report().comparisons[0], 9.5).axes
    assert axes.get_ylim()[0] > 65
    assert axes.texts[0].get_text() == "always the commonest class: 62.8 ↓"


@pytest.mark.parametrize("kind", ["simulation", "trial"])
def test_a_report_explains_its_names_and_its_charts_are_legible_on_a_phone(
    kind, results, new_page, tmp_path
):
    if kind == "trial":
        conclude(evidence(second_is_right)).save(tmp_path / "report.html")
    else:
        results.save(tmp_path)
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto((tmp_path / "report.html").as_uri())
    names = {"trial": {"none", "entropy"}, "simulation": {"sloppy", "tally", "adaptive", "random"}}
    assert names[kind] <= set(page.locator("dt").all_inner_texts())
    shrunk = page.locator("img").evaluate_all("all => all.map((i) => i.width / i.naturalWidth)")
    assert min(shrunk) > 0.85
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_audit_opens_with_its_people_and_gives_each_class_a_colour(page, tmp_path):
    age, debt = np.random.default_rng(0).random((2, 600))
    said = np.where(np.arange(600) < 300, age, debt) * 9 // 1
    table = {"age": age, "debt": debt, "who": ["Ann"] * 300 + ["Bo"] * 300}
    table["said"] = [f"grade {one:.0f}" for one in said]
    audit_decisions(table, label="said", annotator="who").save(tmp_path / "audit.html")
    page.goto((tmp_path / "audit.html").as_uri())
    lines = page.get_by_role("region", name="Everyone at a glance").locator("tbody tr")
    assert [re.findall(r"Ann|Bo|age|debt", one) for one in lines.all_inner_texts()] == [
        ["Ann", "age"],
        ["Bo", "debt"],
    ]
    colours = "all => all.map((key) => getComputedStyle(key).backgroundColor)"
    assert len(set(page.locator(".key").evaluate_all(colours))) == 9
