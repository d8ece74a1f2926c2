"""`predict --top` and `predict --reasons`."""

import sqlite3
from contextlib import closing

import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError, Learner
from cuedrop.scoring import load_model, predict_file, save_model
from cuedrop.tables import ReadOptions
from tests.learning.test_points import MODELS, patients, taught
from tests.scoring.test_models import FORMAT_1, NEW

pytestmark = pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")


@pytest.fixture
def scored(tmp_path):
    def score(model, rows, **options):
        rows.write_parquet(tmp_path / "rows.parquet")
        predict_file(model, tmp_path / "rows.parquet", tmp_path / "out.parquet", **options)
        return pl.read_parquet(tmp_path / "out.parquet")

    return score


@pytest.mark.parametrize("kind", [*MODELS, "boosting"])
@pytest.mark.parametrize("classes", [("well", "ill"), ("well", "watch", "ill")])
def test_a_shortlist_is_the_same_however_the_rows_come(
    kind, classes, scored, tmp_path, monkeypatch
):
    model, few = taught(kind, classes, count=200).model, patients(23, 1)[0]
    rows = pl.concat([few] * 5).with_row_index("line")
    chances = np.tile(model.predict_proba(few)[:, list(model.classes_).index("ill")], 5)
    options = {"top": 12, "reasons": 2 * (kind != "boosting")}
    whole = scored(model, rows, **options)
    assert whole["line"].to_list() == sorted(range(115), key=lambda row: -chances[row])[:12]
    assert whole["rank"].to_list() == list(range(1, 13))
    assert whole["probability_ill"].to_numpy() == pytest.approx(chances[whole["line"]])

    monkeypatch.setattr("cuedrop.tables.files.parquet.parts._BATCH_CELLS", 7 * 9)
    assert scored(model, rows, **options).equals(whole)
    for number, part in enumerate([rows[:1], rows[:0], rows[1:50], rows[50:]]):
        part.write_parquet(tmp_path / "parts" / f"{number}.parquet", mkdir=True)
    assert predict_file(model, tmp_path / "parts", tmp_path / "top.parquet", **options) == 115
    assert pl.read_parquet(tmp_path / "top.parquet").equals(whole)


def test_rows_whose_probabilities_round_to_one_are_still_told_apart(scored):
    rows = patients(1)[0][[0] * 3].with_columns(pressure=pl.Series([2000, 4000, 3000]))
    top = scored(taught("logistic").model, rows, top=5)
    assert top.select("pressure", "probability_ill").rows() == [(4000, 1), (3000, 1), (2000, 1)]


def test_a_query_is_shortlisted_with_its_own_rank_kept(project, tmp_path, monkeypatch):
    monkeypatch.setattr("cuedrop.tables.files.database._BATCH_ROWS", 2)
    rows = [(None, 20, 0.5), (None, 85, 0.5), ("major", 70.5, 0.5), ("cadet", 30, 0.5)]
    with closing(sqlite3.connect(tmp_path / "new.db")) as database, database:
        database.execute("CREATE TABLE t (rank, income, debt)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
    query, out = ReadOptions(query="SELECT *, 40 age, 'own' home FROM t"), tmp_path / "top.csv"
    predict_file(project.model, tmp_path / "new.db", out, top=2, reasons=1, options=query)
    assert pl.read_csv(out).select("rank_2", "rank", "income").rows() == [
        (1, None, 85),
        (2, "major", 70.5),
    ]


@pytest.mark.parametrize("kind", MODELS)
def test_reasons_speak_for_the_prediction_or_else_for_the_ranked_class(kind, scored):
    rows = patients(2)[0][[1, 1]].with_columns(
        pressure=pl.Series([220, 70]), ward=pl.Series(["b", "a"])
    )
    model = taught(kind).model
    assert scored(model, rows, reasons=1).select("prediction", "reason_1").rows() == [
        ("ill", "pressure 220 is very high"),
        ("well", "pressure 70 is very low"),
    ]
    top = scored(model, rows, reasons=9, top=2, top_class="WELL")
    assert top["reason_1"][0] == "pressure 70 is very low"
    assert not {"pressure 220 is very high", "ward is b"} & set(top.row(1))


@pytest.mark.parametrize("ordered", [False, True])
def test_reasons_of_three_classes_do_not_depend_on_the_runs(ordered, scored, monkeypatch):
    model = taught(classes=("well", "watch", "ill"), ordered=ordered).model
    rows = patients(60, 1)[0].with_columns(pressure=pl.Series([220, 130, 60] * 20))
    whole = scored(model, rows, reasons=2)
    assert whole["reason_1"][0] == "pressure 220 is very high"
    assert whole["reason_1"][2] == "pressure 60 is very low"
    monkeypatch.setattr("cuedrop.learning.points.reasons._CELLS_AT_ONCE", 50)
    assert scored(model, rows, reasons=2).equals(whole)


def test_a_reason_from_a_list_is_true_of_the_row(scored):
    rng, words = np.random.default_rng(0), np.array(list("abcdef"))
    has, blank = rng.random((900, 6)) < 0.5, np.arange(900) % 5 == 0
    cells = [
        None if gap else ";".join(["x", *words[row]]) for row, gap in zip(has, blank, strict=True)
    ]
    table = pl.DataFrame({"signs": cells})
    learner = Learner(table, ["well", "ill"])
    learner.teach(range(900), np.where(blank | (has.sum(axis=1) > 4), "ill", "well"))
    found = scored(learner.model, table, reasons=1, top=900, top_class="well").drop_nulls()
    assert found["reason_1"].n_unique() > 1  # Not only the strongest word, which many rows have.
    for cell, reason in found.select("signs", "reason_1").rows():
        true = {f"signs: {'no ' * (word not in cell)}{word}" for word in words}
        assert reason in {*true, "signs is given"}


def test_a_released_model_has_reasons(scored):
    found = scored(load_model(FORMAT_1), pl.DataFrame(NEW), reasons=1)
    assert all(reason.split()[0] in NEW for reason in found["reason_1"])


def test_no_rows_give_just_the_columns(tmp_path):
    patients(5)[0].clear().write_parquet(tmp_path / "parts" / "0.parquet", mkdir=True)
    predict_file(taught().model, tmp_path / "parts", tmp_path / "top.csv", top=3, reasons=2)
    top = pl.read_csv(tmp_path / "top.csv")
    assert (len(top), top.columns[0], top.columns[-1]) == (0, "rank", "reason_2")


@pytest.mark.parametrize(("flags", "label"), [([], "approve"), (["--of", "Decline"], "decline")])
def test_the_command_says_what_it_ranked_by(project, loans, cli, tmp_path, flags, label):
    pl.DataFrame(loans).write_csv(new := tmp_path / "new.csv")
    flags = [*flags, "--top", 5, "--reasons", 1, "--out", tmp_path / "top.csv"]
    said = cli("predict", project.path, new, *flags).out
    assert "the top 5 of 300" in said
    assert f"probability of “{label}”" in said
    top = pl.read_csv(tmp_path / "top.csv")
    assert top["prediction"].to_list() == [label] * 5
    assert top["reason_1"].str.starts_with("income").all()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--reasons", 3], "no reasons"),
        (["--reasons", -1], "0 or more"),
        (["--top", 0], "1 or more"),
        (["--top", 5, "--of", "il"], "Did you mean 'ill'"),
        (["--of", "ill"], "Give --top too"),
        (["--top", 5, "--out", "folder"], "one file"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_row_is_read(cli, tmp_path, flags, words):
    save_model(taught("boosting", count=60).model, model := tmp_path / "model.json")
    outcome = cli("predict", model, tmp_path / "absent.csv", "--out", tmp_path / "out.csv", *flags)
    assert (outcome.code, words in outcome.err) == (2, True)


@pytest.mark.parametrize("kind", ["logistic", "boosting"])
def test_a_class_that_was_never_seen_cannot_rank(kind, scored):
    learner = Learner(rows := patients(60)[0], ["well", "ill", "dead"], model=kind)
    learner.teach(range(60), ["well", "ill"] * 30)
    with pytest.raises(CuedropError, match="any chance of being 'dead'"):
        scored(learner.model, rows, top=5)


def test_a_value_that_most_rows_share_is_not_middling_and_no_points_make_no_shortlist(tmp_path):
    table = pl.DataFrame({"arrests": [0] * 180 + [1, 2, 3, 4] * 5, "age": range(200)})
    table.write_csv(source := tmp_path / "rows.csv")

    def first_reason(**settings):
        learner = Learner(table, ["reject", "hire"], **settings)
        learner.state_cues({"reject": {"arrests": "high"}})
        predict_file(learner.model, source, tmp_path / "top.csv", top=1, reasons=1)
        return pl.read_csv(tmp_path / "top.csv")["reason_1"].item()

    assert first_reason() == "arrests 0 is low"
    with pytest.raises(CuedropError, match="all the rows tie"):
        first_reason(struck=["arrests"])
