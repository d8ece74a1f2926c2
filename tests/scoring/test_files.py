import sqlite3
from contextlib import closing

import polars as pl
import pytest
from deltalake import DeltaTable

from cuedrop import CuedropError, Project
from cuedrop.scoring import check_destinations, predict_file


@pytest.fixture
def data_set(loans, tmp_path, monkeypatch):
    """The loans in folders by `home`, which the files themselves leave out."""
    monkeypatch.setattr("cuedrop.tables.files.parquet.parts._BATCH_CELLS", 160)
    root = tmp_path / "age=0" / "loans [new]"
    for (home,), rows in pl.DataFrame(loans).group_by("home"):
        rows.drop("home").write_parquet(root / f"home={home}" / "0.parquet", mkdir=True)
    rows.drop("home").clear().write_parquet(root / "home=own" / "empty.parquet")
    rows.write_parquet(root / "_temporary" / "0.parquet", mkdir=True)
    return root


@pytest.mark.parametrize("source", ["loans.cuedrop", "model.json"])
def test_a_new_file_keeps_its_rows_as_written(project, cli, tmp_path, source):
    project.export(model=tmp_path / "model.json")
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text("Home,ref,age,debt,income,extra\nboat,007,30,,88.0,-5\nown,008,41,0.50,11,x\n")
    assert cli("predict", tmp_path / source, new, "--out", out).code == 0
    assert [line.rsplit(",", 3)[0] for line in out.read_text("utf-8-sig").splitlines()] == [
        "Home,ref,age,debt,income,extra,prediction",
        "boat,007,30,,88.0,-5,approve",
        "own,008,41,0.50,11,x,decline",
    ]


def test_a_missing_column_is_named_and_nothing_is_written(project, cli, tmp_path):
    (tmp_path / "new.csv").write_text("home,age,debt\nown,30,0.1\n")
    outcome = cli("predict", project.path, tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    assert (outcome.code, "'income' is missing" in outcome.err) == (2, True)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("name", ["scored", "scored.parquet"])
def test_a_data_set_is_scored_as_its_rows_are_in_memory(project, loans, data_set, tmp_path, name):
    assert predict_file(project.model, data_set, tmp_path / name) == 300
    scored = pl.read_parquet(tmp_path / name).sort("ref")
    assert scored.select(*loans).equals(pl.DataFrame(loans))
    expected = project.predict_proba(loans)[:, 0]
    assert scored["probability_approve"].to_numpy() == pytest.approx(expected)


def test_partitions_whose_types_differ_join_into_one_file(project, loans, tmp_path):
    rows = pl.DataFrame(loans)
    rows.write_parquet(tmp_path / "parts" / "0.parquet", mkdir=True)
    rows.with_columns(pl.col("age") + 0.5).write_parquet(tmp_path / "parts" / "1.parquet")
    predict_file(project.model, tmp_path / "parts", tmp_path / "all.parquet")
    ages = pl.read_parquet(tmp_path / "all.parquet")["age"].to_list()
    assert ages == loans["age"] + [age + 0.5 for age in loans["age"]]


def test_a_damaged_partition_is_named_and_nothing_is_left(project, data_set, tmp_path):
    (data_set / "home=rent" / "1.parquet").write_text("not Parquet")
    with pytest.raises(CuedropError, match=r"1\.parquet is empty, damaged"):
        predict_file(project.model, data_set, tmp_path / "results" / "scored")
    assert not list((tmp_path / "results").iterdir())


def test_results_replace_neither_a_folder_nor_their_source(project, data_set, tmp_path):
    part = data_set / "home=own" / "0.parquet"
    for source, out, message in [
        (data_set, data_set.parent, "not empty"),
        (data_set, data_set / "scored.parquet", "inside the data set"),
        (part, part, "named twice"),
        (part, project.path, "names a project"),
    ]:
        with pytest.raises(CuedropError, match=message):
            predict_file(project.model, source, out)


def test_a_column_that_the_model_cannot_use_is_pointed_out(project, cli, tmp_path):
    (tmp_path / "new.csv").write_text("income,debt,age,home\n" + "50,,30,O\n" * 5)
    warned = cli("predict", project.path, tmp_path / "new.csv", "--out", tmp_path / "out.csv").err
    assert "'debt' is empty" in warned
    assert "'home' are new to the model" in warned


@pytest.mark.parametrize("side", ["", "-wal", "-shm"])
def test_a_project_under_another_suffix_is_not_overwritten(loans, tmp_path, side):
    with Project.create(tmp_path / "loans.db", loans, ["a", "b"]) as renamed:
        with pytest.raises(CuedropError, match="names a project"):
            check_destinations(f"{renamed.path}{side}")
        renamed.ask(annotator="ann")


def test_parquet_files_without_the_suffix_are_scored(project, loans, tmp_path):
    for name, rows in zip(
        ["000000_0", "1.parquet", "2.pq"], pl.DataFrame(loans).iter_slices(100), strict=True
    ):
        rows.write_parquet(tmp_path / "parts" / name, mkdir=True)
    (tmp_path / "parts" / "_SUCCESS").touch()
    assert predict_file(project.model, tmp_path / "parts", tmp_path / "scored") == 300
    assert sorted(pl.read_parquet(tmp_path / "scored")["ref"]) == loans["ref"]


@pytest.mark.parametrize(
    ("keys", "name"), [(None, "scored"), (["home", "age"], "scored.parquet"), (["home"], "scored")]
)
@pytest.mark.filterwarnings("ignore:.*olumn .home.")
def test_a_delta_table_is_scored_as_it_now_stands(project, loans, tmp_path, keys, name):
    homes = pl.col("home").replace({"other": None, "rent": "let / 50%"})
    rows = pl.DataFrame(loans).with_columns(homes, pl.col("age") // 30 * 30 + 15)
    rows.write_delta(tmp_path / "delta", delta_write_options={"partition_by": keys})
    DeltaTable(tmp_path / "delta").delete("income > 30")
    standing = rows.filter(pl.col("income") <= 30)
    assert predict_file(project.model, tmp_path / "delta", tmp_path / name) == len(standing)
    scored = pl.read_parquet(tmp_path / name).sort("ref")
    assert scored.select(*loans).equals(standing)
    expected = project.predict_proba(standing)[:, 0]
    assert scored["probability_approve"].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("source", ["new.csv", "parts"])
def test_stray_words_are_named_once_and_no_refused_flag_is_advised(
    project, loans, cli, tmp_path, source
):
    rows = pl.DataFrame({**loans, "age": ["old", *map(str, loans["age"][1:100])] * 3})
    rows.write_csv(tmp_path / "new.csv")
    for number, part in enumerate(rows.iter_slices(100)):
        part.write_parquet(tmp_path / "parts" / f"{number}.parquet", mkdir=True)
    outcome = cli("predict", project.path, tmp_path / source, "--out", tmp_path / "out.csv")
    assert (outcome.code, outcome.err.count("'old'"), "kind" in outcome.err) == (0, 1, False)


def test_a_code_for_gaps_holds_for_a_folder(project, loans, cli, tmp_path):
    rows = pl.DataFrame(loans).with_columns(pl.col("age").replace(30, -200))
    rows.write_parquet(parts := tmp_path / "parts", partition_by="home")
    assert cli("predict", project.path, parts, "--out", tmp_path / "out", "--gap=-200").code == 0
    scored = pl.read_parquet(tmp_path / "out").sort("ref")
    expected = project.predict_proba(rows.with_columns(pl.col("age").replace(-200, None)))
    assert scored["probability_approve"].to_numpy() == pytest.approx(expected[:, 0])
    assert scored["age"].equals(rows["age"])


def test_a_database_is_scored_and_never_overwritten(project, cli, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "new.db")) as database:
        database.execute("CREATE TABLE t AS SELECT 88 income, 0.5 debt, 30 age, 'own' home")
    arguments = "predict", project.path, path, "--query", "SELECT * FROM t", "--out"
    assert cli(*arguments, path).code == 2
    assert cli(*arguments, tmp_path / "out.csv").code == 0
    assert pl.read_csv(tmp_path / "out.csv")["prediction"].to_list() == ["approve"]
