import pytest

from cuedrop import CuedropError, audit_decisions
from cuedrop.projects import NotYoursError


def test_opinions_are_matched_by_id_and_imported_once(start, cli, tmp_path):
    project = start(id_column="ref", budget=1)
    path = tmp_path / "old.csv"
    path.write_text("ref,officer,said\n00007,ann,Approve\n00003,bob,decline\n00004,bob,\n")
    arguments = ["import", project.path, path, "--label", "said", "--annotator", "officer"]
    assert [cli(*arguments).out.split()[-1] for _ in range(2)] == ["2", "0"]
    path.write_text("ref,officer,said\n00007,ann,decline\n")
    assert cli(*arguments).out.split()[-1] == "1"
    rows = project.labels().select("row", "annotator", "label", "origin").rows()
    assert rows == [(7, "ann", "decline", "import"), (3, "bob", "decline", "import")]
    assert project.ask(annotator="ann").row not in (7, 3)
    with pytest.raises(NotYoursError):
        project.card(1, annotator="ann")


def test_a_column_of_the_same_table_is_imported_in_any_order(start, loans, truth):
    data = {**loans, "said": truth[:200] + [None] * 100}
    project = start(data=data, exclude=["said"])
    assert project.import_answers(data, label="said") == 200
    assert (project.predict(loans) == truth)[200:].mean() > 0.95
    assert project.import_answers({k: cells[::-1] for k, cells in data.items()}, label="said") == 0


def test_an_export_imports_into_another_project_as_the_same_model(start, loans, label, tmp_path):
    first, second = start("first"), start("second")
    label(first, 25)
    first.export(labels=tmp_path / "labels.csv")
    second.import_answers(tmp_path / "labels.csv", label="label", annotator="annotator")
    assert second.predict_proba(loans) == pytest.approx(first.predict_proba(loans))


@pytest.mark.parametrize(
    ("data", "column", "message"),
    [
        ({"row": [0, 1], "said": ["approve", "maybe"]}, "said", "Unknown class 'maybe'"),
        ({"row": [0, 300], "said": ["approve"] * 2}, "said", "no row with row '300'"),
        ({"said": ["approve"]}, "said", "Cannot tell which"),
        ({"row": [0], "said": ["approve"], "hidden": ["age"]}, "said", "must hold lists"),
        ({"row": [0], "home": ["approve"]}, "home", "read these answers off it"),
    ],
)
def test_a_bad_import_adds_nothing(start, data, column, message):
    project = start()
    with pytest.raises(CuedropError, match=message):
        project.import_answers(data, label=column)
    assert project.labels().is_empty()


def test_rows_counted_from_one_are_noticed(start, loans):
    data = {"row": [1, 2], "income": loans["income"][:2], "said": ["approve", "decline"]}
    with pytest.raises(CuedropError, match="count from 0: take 1 off each"):
        start().import_answers(data, label="said")


def test_each_column_is_a_person_and_the_projects_own_export_adds_nothing(start, label):
    project = start()
    label(project, 5)
    for name in ("first", "second"):
        project.import_answers({"row": [9], name: ["approve"]}, label=name)
    assert project.import_answers(project.labels(), label="label", annotator="annotator") == 0
    assert project.labels()["annotator"].to_list() == ["ann"] * 5 + ["first", "second"]


@pytest.mark.parametrize("others", [{"site": ["north"] * 40}, {"site": ["a"] * 20 + ["b"] * 20}])
def test_a_sorted_file_finds_its_rows_whatever_else_agrees(start, others):
    size = [number * 17 % 40 for number in range(40)]
    project = start(data={"size": size, **others})
    in_order = sorted(size[:20]) + sorted(size[20:])
    said = ["approve" if one < 15 else "decline" for one in in_order]
    project.import_answers({"size": in_order, **others, "said": said}, label="said")
    labels = project.labels()
    assert labels.filter(label="approve")["size"].sort().to_list() == list(range(15))
    assert labels["row"].sort().to_list() == list(range(40))


def test_one_edited_column_does_not_stop_an_import(start, loans, truth):
    data = {**loans, "debt": [100 * debt for debt in loans["debt"]], "said": truth}
    assert start().import_answers(data, label="said") == 300


def test_case_and_spacing_make_no_other_person_but_zeros_do(start):
    people = ["Kim  Lee", "kim lee", "007", "7", "None"]
    said = {"row": range(5), "who": people, "said": ["approve"] * 5}
    project = start()
    project.import_answers(said, label="said", annotator="who")
    assert project.labels()["annotator"].to_list() == ["Kim  Lee", "Kim  Lee", "007", "7", "None"]
    audit = audit_decisions(said | {"size": [3, 1, 2, 5, 3]}, label="said", annotator="who")
    found = {one.annotator: one.answers for one in audit}
    assert found == {"Kim  Lee": 2, "007": 1, "7": 1, "None": 1}
