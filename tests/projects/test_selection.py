import json

import numpy as np
import polars as pl
import pytest
from fairlearn.metrics import MetricFrame, demographic_parity_ratio, selection_rate

from cuedrop import CuedropError, audit_decisions
from cuedrop.evaluation.impact import Decisions, rates_of


@pytest.fixture
def project(start, applicants):
    data = applicants.drop("said").to_dict()
    project = start(data=data, classes=["hire", "reject"], hiding="adaptive", protected=["sex"])
    project.import_answers(applicants[:400].select(rae="said").with_row_index("row"), label="rae")
    return project


def assert_as_fairlearn(rates, selected, sex):
    given = {"y_true": selected, "y_pred": selected, "sensitive_features": sex.to_list()}
    expected = MetricFrame(metrics=selection_rate, **given).by_group.to_dict()
    assert dict(rates.select("group", "rate").rows()) == pytest.approx(expected)
    assert rates["ratio"].min() == pytest.approx(demographic_parity_ratio(**given))


def test_the_rates_of_the_model_and_of_a_person_need_no_outcomes(project, applicants):
    sex, rates = applicants["sex"], project.selection_rates()
    assert_as_fairlearn(rates, project.predict(applicants) == "hire", sex)
    assert dict(rates.select("group", "meets_mark").rows()) == {"f": False, "m": True}
    theirs = (applicants["said"] == "hire").to_numpy()[:400]
    assert_as_fairlearn(project.selection_rates(annotator="RAE"), theirs, sex[:400])
    chances = project.predict_proba(applicants)[:, 0]
    assert_as_fairlearn(project.selection_rates(top=100), chances >= np.sort(chances)[-100], sex)
    project.configure(favourable="reject")
    assert_as_fairlearn(project.selection_rates(), project.predict(applicants) == "reject", sex)


def test_status_warns_at_the_top_until_the_cue_is_struck(project, cli):
    first = cli("status", project.path).out.splitlines()[0]
    assert "misses the four-fifths mark. The difference comes above all through gap." in first
    assert "no legal finding" in first
    project.configure(struck=["gap"])
    assert project.selection_rates()["ratio"].min() > 0.9
    assert (
        project.insights().impact.warning == "By sex, the answers of rae miss the four-fifths mark."
    )
    assert project.audit()["rae"].top_cue == "gap"


def test_answers_to_masked_rows_do_not_count_for_a_person(project):
    masked = {
        "row": range(400, 500),
        "bo": ["hire"] * 100,
        "hidden": ['["gap"]'] * 70 + ["[]"] * 30,
    }
    project.import_answers(masked, label="bo")
    assert project.selection_rates(annotator="bo")["rows"].sum() == 30


def test_rates_need_a_protected_column(start, label):
    label(project := start(), 10)
    with pytest.raises(CuedropError, match="no protected column"):
        project.selection_rates()


@pytest.mark.parametrize(("sizes", "chances"), [((30, 200), (0.2, 0.5)), ((300, 60), (0.6, 0.95))])
def test_the_ratios_interval_holds_the_true_ratio(sizes, chances):
    rng, is_first = np.random.default_rng(0), np.arange(sum(sizes)) < sizes[0]
    groups, hits = {"a": is_first, "b": ~is_first}, []
    for _ in range(400):
        selected = rng.random(len(is_first)) < np.where(is_first, *chances)
        ratio = rates_of(groups, Decisions(np.arange(len(is_first)), selected))[0].ratio
        hits.append(ratio.low <= chances[0] / chances[1] <= ratio.high)
    assert np.mean(hits) == pytest.approx(0.95, abs=0.03)


def test_a_tiny_group_neither_sets_the_mark_nor_is_held_to_it():
    names = np.array(["a"] * 50 + ["b"] * 50 + ["c", "c", "d"])
    selected = np.array([True, False] * 50 + [True, True, False])
    rates = rates_of({one: names == one for one in "abcd"}, Decisions(np.arange(103), selected))
    assert [(one.ratio.value, one.meets_mark) for one in rates] == [
        (1, True),
        (1, True),
        (2, None),
        (0, None),
    ]


def test_past_decisions_are_audited_for_the_same(applicants, cli, tmp_path):
    past = applicants.with_columns(who=pl.Series(["rae", "sam"] * 600))
    audit = audit_decisions(past, label="said", annotator="who", protected=["sex"])
    hired = (past["said"] == "hire").to_numpy()
    assert_as_fairlearn(audit.selection_rates(), hired, past["sex"])
    assert_as_fairlearn(audit.selection_rates("sam"), hired[1::2], past["sex"][1::2])
    assert audit.impact.columns["sex"].carriers[0][0] == "gap"
    past.write_csv(path := tmp_path / "past.csv")
    command = "audit", path, "--label", "said", "--annotator", "who", "--protected", "sex"
    assert cli(*command, "--out", tmp_path / "a.html").out.startswith(
        "Warning: By sex, the decisions"
    )
    assert "misses the four-fifths mark" in (tmp_path / "a.html").read_text()
    assert len(json.loads(cli(*command, "--json").out)[0]["selection_rates"]) == 2
