"""Statements in a project, and what the interview shows."""

from datetime import date, timedelta

import pytest

from cuedrop import CuedropError, Project, Table, load_model
from cuedrop.projects.labelling.spreads import common_choices, histogram_of

CUES = {"decline": {"income": "low", "home": ["rent"]}}


def test_classes_and_people_are_matched_as_an_answers_are(start):
    project = start(classes=[0, 1, "Maybe"])
    project.state_cues({1.0: {"INCOME": "high"}}, "Kim")
    project.state_cues({1.0: {"INCOME": "high"}, " maybe": {"debt": {"above": 0.5}}}, " kim")
    assert project.statements == {
        "Kim": {"1": {"income": "high"}, "Maybe": {"debt": {"above": 0.5}}}
    }


@pytest.mark.parametrize(
    ("cues", "message"),
    [
        ({"declin": {"income": "low"}}, "Choose from: approve, decline"),
        ({"decline": {"income": "low"}, "DECLINE": {"debt": "high"}}, "'decline' is named twice"),
        ({"decline": {"age": "low"}}, "Choose from: income, debt, home"),
        (["income"], "says what points to each class"),
    ],
)
def test_a_wrong_statement_is_explained_and_the_earlier_one_stands(start, cues, message):
    project = start(never_show=["age"])
    project.state_cues(CUES)
    with pytest.raises(CuedropError, match=message):
        project.state_cues(cues)
    assert project.statements == {"owner": CUES}


def test_a_statement_survives_reopening_and_a_backup(start, tmp_path):
    with start(hiding="adaptive") as project:
        project.state_cues(CUES, "Kim")
        project.interviews.skip("Bo")
        project.backup(tmp_path / "copy.cuedrop")
    for path in (project.path, tmp_path / "copy.cuedrop"):
        with Project.open(path) as opened:
            assert opened.statements == {"Kim": CUES, "Bo": {}}
            people = [(one.name, one.cues, one.answered) for one in opened.summary().people]
            assert people == [("Kim", 2, 0), ("Bo", 0, 0)]


def test_a_statement_alone_gives_every_export_but_the_curve(start, loans, tmp_path):
    project = start(hiding="adaptive")
    project.interviews.skip("Bo")
    with pytest.raises(CuedropError, match=r"no model yet.*state some cues"):
        project.predict(loans)
    project.state_cues({"decline": {"income": "low"}}, "Kim")
    tables = {part: tmp_path / f"{part}.csv" for part in ("predictions", "training", "consensus")}
    project.export(model=tmp_path / "model.json", **tables)
    rows = {name: values[:2] for name, values in loans.items()} | {"income": [15, 85]}
    assert load_model(tmp_path / "model.json").predict(rows).tolist() == ["decline", "approve"]
    assert (len(project.predictions()), len(project.training_set())) == (300, 0)
    assert project.consensus()["label"].null_count() == 300
    with pytest.raises(CuedropError, match="needs held-out outcomes"):
        project.curve()


def test_it_is_due_until_someone_states_skips_or_answers(start, label):
    project = start()
    project.state_cues(CUES, "stated")
    project.interviews.skip("skipped")
    (card,) = label(project, 1, "answered")
    project.ask(annotator="asked")
    project.rule(card.row, "approve")
    names = ["STATED", "skipped", "answered", "asked", "owner", "new"]
    assert list(filter(project.interviews.is_due, names)) == ["asked", "owner", "new"]
    project.configure(interview=False)
    assert not project.interviews.is_due("new")


def marks(values):
    histogram = histogram_of(Table({"x": values}, kinds={"x": "number"})["x"])
    return histogram and (histogram.low, histogram.median, histogram.high)


def test_a_histogram_leaves_out_the_extremes_and_is_rounded():
    assert marks([1_234.5 * n for n in range(100)] + [9e9]) == ("6170", "61,700", "117,000")
    assert marks([1990 + n % 21 for n in range(210)]) == ("1991", "2000", "2009")
    assert marks([0] * 194 + [1] * 5 + [77]) == ("0", "0", "1")
    assert marks([0] * 199 + [77]) == ("0", "0", "0")
    assert marks([3, 5, 77]) is None


def test_a_histogram_of_dates_has_dates_and_one_of_ratings_a_bar_for_each():
    days = [date(2024, 1, 1) + timedelta(n) for n in range(101)]
    dated = histogram_of(Table({"x": days})["x"])
    assert (dated.low, dated.median, dated.high) == ("2024-01-06", "2024-02-20", "2024-04-05")
    rated = histogram_of(Table({"x": [1] * 25 + [2] * 40 + [3] * 10 + [4] * 25})["x"])
    assert rated.bars == (0.5, 1, 0.25, 0.5)


def test_rare_levels_are_left_out_unless_they_are_part_of_a_scale():
    levels = ["mid"] * 30 + ["high"] * 66 + ["low"] * 4
    table = Table({"a": levels, "b": levels}, kinds={"a": "category", "b": ["low", "mid", "high"]})
    assert list(common_choices(table["a"]).items()) == [("high", 0.66), ("mid", 0.3)]
    assert list(common_choices(table["b"]).items()) == [("low", 0.04), ("mid", 0.3), ("high", 0.66)]
