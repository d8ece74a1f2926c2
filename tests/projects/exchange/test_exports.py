import json
import random
from datetime import datetime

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
    project.add_outcomes({"row": range(300), "y": truth}, label="y")
    sides = project.predictions()["split"]
    ruled = next(card.row for card in cards if sides[card.row] == "taught")
    project.rule(ruled, "approve")
    training = project.training_set()
    assert set(training["row"]) == set((sides == "taught").arg_true())
    assert training.filter(row=ruled)["origin"].to_list() == ["outcome", "ruling"]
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
