import json
import random
from datetime import datetime
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from sklearn.ensemble import RandomForestClassifier

from cuedrop import CuedropError, load_model, read_table
from cuedrop.projects.exchange.exports import bundle
from cuedrop.projects.exchange.exports.labels import labels_frame


def test_an_answer_is_exported_with_who_when_how_long_and_its_revisions(start, loans):
    project = start(exclude=["home"])
    card = project.ask(annotator="ann")
    project.tell(card, "approve", annotator="ann", seconds=4.5, note="thin file \ud83d")
    project.revise(card, "decline", annotator="ann")
    project.skip(project.ask(annotator="ann"), annotator="ann")
    (answer,) = project.labels().to_dicts()
    assert [answer[name] for name in ("query_id", "row", "annotator", "label", "seconds")] == [
        *(1, card.row, "ann", "decline", 4.5)
    ]
    assert json.loads(answer["hidden"]) == list(card.hidden)
    assert json.loads(answer["shown"]) == list(card.shown)
    (revision,) = json.loads(answer["revisions"])
    assert (revision["label"], answer["note"]) == ("approve", "thin file ?")
    moments = [answer["asked_at"], revision["at"], answer["answered_at"]]
    assert sorted(moments, key=datetime.fromisoformat) == moments
    assert (answer["ref"], "home" in answer) == (loans["ref"][card.row], False)
    assert project.labels(every_query=True)["status"].to_list() == ["answered", "skipped"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_the_command_exports_while_the_project_is_open(start, loans, label, cli, tmp_path, suffix):
    project = start()
    cards = label(project, 30)
    project.note(cards[0], "=1+1", annotator="ann")
    labels, predictions = tmp_path / f"labels.{suffix}", tmp_path / f"all.{suffix}"
    flags = ["--labels", labels, "--predictions", predictions, "--model", tmp_path / "model.json"]
    assert cli("export", project.path, *flags).code == 0
    assert read_table(labels).written()["note"].to_list() == ["=1+1"] + [None] * 29
    scored = read_table(predictions).written()
    assert scored["ref"].to_list() == loans["ref"]
    assert scored["prediction"].to_list() == project.predict(loans).tolist()
    chances = load_model(tmp_path / "model.json").predict_proba(pl.DataFrame(loans))
    assert chances == pytest.approx(project.predict_proba(loans))
    assert scored["probability_decline"].cast(float).to_numpy() == pytest.approx(chances[:, 1])


def test_the_tables_own_columns_survive_a_clash_of_names(start, loans, label):
    project = start(data={**loans, "Label": loans["home"], "prediction": loans["age"]})
    cards = label(project, 12)
    assert project.labels()["Label_2"].to_list() == [loans["home"][card.row] for card in cards]
    assert project.predictions()["prediction"].to_list() == loans["age"]
    assert set(project.predictions()["prediction_2"]) == {"approve", "decline"}


def test_an_export_never_overwrites_a_project_or_itself(start, label, cli, tmp_path):
    project = start()
    label(project, 12)
    for flags in (
        ["--model", project.path],
        ["--model", f"{project.path}-wal"],
        ["--labels", tmp_path / "a.csv", "--predictions", tmp_path / "a.csv"],
        [],
    ):
        assert cli("export", project.path, *flags).code == 2
    assert len(project.labels()) == 12


def test_before_two_classes_there_are_labels_but_no_model(start, tmp_path):
    project = start()
    project.export(labels=tmp_path / "labels.csv")
    assert (tmp_path / "labels.csv").read_text("utf-8-sig").startswith("query_id,row,annotator,")
    with pytest.raises(CuedropError, match="no model yet"):
        project.export(model=tmp_path / "model.json")


@pytest.mark.parametrize("content", [b"\x80\x04pickle", b"[]", b"{}"])
def test_another_file_is_no_model(tmp_path, content):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(CuedropError, match="not a cuedrop model"):
        load_model(tmp_path / "model.json")


def test_the_held_out_score_can_be_worked_out_from_the_files(start, truth, label, cli, tmp_path):
    project = start()
    label(project, 30)
    project.add_outcomes({"row": range(200), "y": truth[:200]}, label="y")
    flags = ["--predictions", tmp_path / "all.csv", "--curve", tmp_path / "curve.csv"]
    assert cli("export", project.path, *flags).code == 0
    test = pl.read_csv(tmp_path / "all.csv").filter(split="held out")
    right = (test["prediction"] == test["outcome"]).mean()
    assert project.insights().evaluation.scores["accuracy"].value == pytest.approx(right)
    assert pl.read_csv(tmp_path / "curve.csv")["accuracy"][-1] == pytest.approx(right)


def test_the_training_set_trains_the_same_model_elsewhere(start, loans, label):
    project = start(protected=["home"], model=RandomForestClassifier(5, random_state=0))
    cards = label(project, 40)
    training, names = project.training_set(), ["income", "debt", "age"]
    assert training.columns[7:] == names
    for line, card in zip(training.iter_rows(named=True), cards, strict=True):
        assert json.loads(line["guessed"]) == [name for name in names if name in card.hidden]
        assert [line[n] != loans[n][card.row] for n in names] == [n in card.hidden for n in names]
    elsewhere = RandomForestClassifier(5, random_state=0)
    elsewhere.fit(training[names].to_numpy(), training["label"], training["weight"])
    agree = elsewhere.predict(pl.DataFrame(loans)[names].to_numpy()) == project.predict(loans)
    assert agree.mean() > 0.98


def test_the_training_set_has_taught_outcomes_and_rulings_but_nothing_held_out(start, truth, label):
    project = start()
    cards = label(project, 20)
    project.rule(ruled := cards[0].row, "approve")
    others = [row for row in range(300) if row != ruled]
    project.add_outcomes({"row": others, "y": [truth[row] for row in others]}, label="y")
    sides, training = project.predictions()["split"], project.training_set()
    assert set(training["row"]) == {ruled, *(sides == "taught").arg_true()}
    assert training.filter(row=ruled)["origin"].to_list() == ["ruling"]
    assert set(training["home"]) == {"own", "rent", "other"}


def test_the_consensus_goes_by_who_is_right_and_not_by_numbers(start, truth):
    project, rng = start(), random.Random(0)
    said = {"careful": truth[:200], "sound": truth[:150]}
    said |= {name: rng.choices(["approve", "decline"], k=200) for name in ("dice", "coin")}
    for name, labels in said.items():
        project.import_answers({"row": range(len(labels)), name: labels}, label=name)
    project.rule(0, wrong := {"approve": "decline", "decline": "approve"}[truth[0]])
    found = project.consensus()
    assert found["answers"].to_list() == [4] * 150 + [3] * 50 + [0] * 100
    assert found["consensus"].to_list() == truth[:200] + [None] * 100
    assert found["probability"][:150].min() > found["probability"][150:200].max() > 0.9
    assert found.select("ruling", "label").rows()[:2] == [(wrong, wrong), (None, truth[1])]


def test_a_consensus_needs_no_model(start):
    project = start()
    assert project.consensus()["consensus"].null_count() == 300
    project.import_answers({"row": [5], "ann": ["approve"]}, label="ann")
    assert project.consensus().drop_nulls("consensus").select("row", "label").rows() == [
        (5, "approve")
    ]


def test_the_files_of_one_export_are_of_one_moment(start, label, tmp_path, monkeypatch):
    project = start()
    label(project, 12)

    def while_people_answer(*arguments):
        label(project, 1)
        return labels_frame(*arguments)

    monkeypatch.setattr(bundle, "labels_frame", while_people_answer)
    project.export(labels=tmp_path / "labels.csv", training=tmp_path / "training.csv")
    assert [len(pl.read_csv(path)) for path in tmp_path.glob("*.csv")] == [12, 12]


def test_a_file_that_cannot_be_written_leaves_the_others_as_they_were(start, loans, tmp_path):
    project = start(
        data={**loans, "memo": [f"a few words {n}" for n in range(299)] + ["x " * 20_000]}
    )
    project.import_answers({"row": [0, 1], "ann": ["approve", "decline"]}, label="ann")
    (out := tmp_path / "out").mkdir()
    (out / "l.csv").write_text("old")
    with pytest.raises(CuedropError, match="characters in a cell"):
        project.export(labels=out / "l.csv", model=out / "m.json", consensus=out / "c.xlsx")
    assert {path.name: path.read_text() for path in out.iterdir()} == {"l.csv": "old"}


def test_a_file_that_cannot_be_replaced_has_the_others_put_back(
    start, label, tmp_path, monkeypatch
):
    project, replace, out = start(), Path.replace, tmp_path / "out"
    label(project, 12)
    out.mkdir()
    for name in ("l.csv", "c.csv"):
        (out / name).write_text("old")

    def unless_open_in_excel(draft, target):
        if target.name == "c.csv":
            raise PermissionError(13, "Permission denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", unless_open_in_excel)
    with pytest.raises(CuedropError, match=r"c\.csv.*Close it"):
        project.export(labels=out / "l.csv", model=out / "m.json", consensus=out / "c.csv")
    assert {p.name: p.read_text() for p in out.iterdir()} == {"l.csv": "old", "c.csv": "old"}


def test_no_export_holds_a_protected_excluded_or_truth_column(start, loans, truth, tmp_path):
    secrets = {"sex": ["F", "M"] * 150, "surname": ["Ash", "Oak", "Yew"] * 100}
    secrets["repaid"] = truth[:100] + [None] * 200
    roles = {"protected": ["sex"], "exclude": ["surname", "ref"], "truth_column": "repaid"}
    project = start(data=loans | secrets, id_column="ref", **roles)
    files = {part: tmp_path / f"{part}.csv" for part in ("labels", "predictions", "consensus")}
    files |= {"training": tmp_path / "training.csv", "model": tmp_path / "model.json"}
    project.export(**files)
    for path in files.values():
        assert not [name for name in secrets if name in path.read_text()]
    assert project.predictions().columns[:6] == [*loans, "prediction"]


def test_a_workbook_has_numbers_where_the_table_has_and_text_elsewhere(start, tmp_path):
    table = {"ref": ["1.1", "1.10", "1.2"], "pay": ["2.50", "7", "9"], "label": ["4", "5.5", "6"]}
    project = start(data=table, classes=["2.1", "2.10"], id_column="ref")
    project.import_answers({"row": [0, 1], "ann": ["2.1", "2.10"]}, label="ann")
    project.export(labels=tmp_path / "l.xlsx")
    names, *lines = openpyxl.load_workbook(tmp_path / "l.xlsx").active.values
    found = [[line[names.index(name)] for name in ("ref", "pay", "label")] for line in lines]
    assert found == [["1.1", 2.5, "2.1"], ["1.10", 7, "2.10"]]


def test_a_wrong_suffix_is_refused_before_anything_is_written(start, label, cli, tmp_path):
    project = start()
    label(project, 10)
    files = {"model": tmp_path / "m.json", "labels": tmp_path / "l.csv"}
    with pytest.raises(CuedropError, match="end its name"):
        project.export(**files, consensus=tmp_path / "c.doc")
    assert not any(path.exists() for path in files.values())
    revision = project.summary().revision
    assert cli("outcomes", project.path, "--draw", 5, "--out", tmp_path / "rows.doc").code == 2
    assert project.summary().revision == revision
