import json
from datetime import datetime

import polars as pl
import pytest

from cuedrop import CuedropError, load_model, read_table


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
