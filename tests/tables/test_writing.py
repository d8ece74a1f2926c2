import csv
import resource
import subprocess
import sys

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuedrop import CuedropError, Table, read_table, write_table
from cuedrop.tables import replacing, write_batches

FORMULAS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "'=quoted"]
WRITE_AND_WAIT = """
import sys
from cuedrop.tables import replacing
with replacing(sys.argv[1]) as draft:
    draft.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""
texts = st.text("aé東ש🙂,;\"'=+-@\n ", max_size=8).map(lambda text: f"{text}x".strip())


@pytest.mark.filterwarnings("ignore:.*each look like a row")
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet"])
@given(cells=st.lists(texts, min_size=1, max_size=6))
def test_text_and_numbers_read_back_equal(tmp_path_factory, suffix, cells):
    path = tmp_path_factory.mktemp("out") / f"t.{suffix}"
    cells = [*cells, *FORMULAS]
    frame = pl.DataFrame({"=name, in full": cells, "x": [n - 2.5 for n in range(len(cells))]})
    write_table(frame, path)
    assert read_table(path, kinds={"=name, in full": "text"}).to_polars().equals(frame)


def test_no_text_is_a_formula_and_negative_numbers_stay_numbers(tmp_path):
    frame = pl.DataFrame({"text": FORMULAS, "number": [-5] * 5})
    write_table(frame, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open() as file:
        assert list(csv.reader(file))[1:] == [[f"'{text}", "-5"] for text in FORMULAS]
    write_table(frame, tmp_path / "t.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows(min_row=2))
    assert [(text.value, text.data_type, number.value) for text, number in rows] == [
        (text, "s", -5) for text in FORMULAS
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_values_go_out_as_they_came_in(read, tmp_path, suffix):
    table = read('code,card,pay\n00123,9007199254740993002,"52,000.50"\n00456,,7\n')
    write_table(table, tmp_path / f"out.{suffix}")
    assert read_table(tmp_path / f"out.{suffix}").written().equals(table.written())


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(CuedropError, match="Expected the columns"):
        write_batches([{"a": [1]}, {"b": [2]}], tmp_path / "t.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"t.csv": "old"}


def test_a_draft_is_cleared_away_only_once_its_writer_is_dead(tmp_path):
    command = [sys.executable, "-c", WRITE_AND_WAIT, tmp_path / "theirs.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        with replacing(tmp_path / "ours.csv") as draft:
            draft.write_text("whole")
            write_table({"a": [1]}, tmp_path / "t.csv")
            assert {path.read_text() for path in tmp_path.glob(".*/*")} == {"half", "whole"}
        writer.kill()
    write_table({"a": [1]}, tmp_path / "t.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"ours.csv", "t.csv"}


def test_in_a_workbook_text_stays_text_and_a_tables_numbers_are_numbers(read, tmp_path):
    path, cells = tmp_path / "t.xlsx", ["1.1", "1.10"]
    write_table({"code": cells, "pay": cells}, path, numbers=["pay"])
    assert list(openpyxl.load_workbook(path).active.values)[1:] == [("1.1", 1.1), ("1.10", 1.1)]
    write_table(read("code,pay\n1.1,2.50\n1.10,7\n", kinds={"code": "id"}), path)
    assert list(openpyxl.load_workbook(path).active.values)[1:] == [("1.1", 2.5), ("1.10", 7)]


def test_a_point_between_thousands_is_no_decimal_point_in_a_workbook(read, tmp_path):
    write_table(read("pay;n\n1.500;1\n2.250;2\n", decimal=","), tmp_path / "t.xlsx")
    pay = next(openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_cols(values_only=True))
    assert pay == ("pay", "1.500", "2.250")


def test_signs_and_signed_numbers_are_not_formulas(tmp_path):
    cells = ["+4.18", "+", "-", "++", "+/-", "+5%", "-1e-3"]
    write_table({"+": cells}, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().split() == ["+", *cells]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_apostrophe_of_the_users_own_is_kept(tmp_path, suffix):
    frame = pl.DataFrame({"'=a": ["'+", "'+4.18", "''=b", "'c"], "n": [5, 7, 6, 9]})
    write_table(frame, tmp_path / f"t.{suffix}")
    assert read_table(tmp_path / f"t.{suffix}").to_polars().equals(frame)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
@pytest.mark.parametrize("room", [100, 30_000])
def test_a_full_disk_is_explained_and_leaves_no_draft(tmp_path, suffix, room):
    frames = [{"x": part} for part in np.random.default_rng(0).random((4, 2000))]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(CuedropError, match="Free some disk space"):
            write_batches(frames, tmp_path / f"t.{suffix}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


def test_a_thousands_point_stays_one_in_a_workbook(tmp_path):
    table = Table({"x": ["1.250", "980"]}, decimal=",")
    write_table(table, tmp_path / "x.xlsx")
    assert read_table(tmp_path / "x.xlsx", like=table.specs)["x"].numbers.tolist() == [1250, 980]
