"""Values that come with a type, two-digit years, and names and dates that trouble libraries."""

import json
from datetime import date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pandas as pd
import polars as pl
import pytest

from cuedrop import CuedropError, Table, read_table, write_table
from cuedrop.tables import TableWarning, as_table

pytestmark = pytest.mark.filterwarnings("error")

COMMAS = Table({"x": ["1,5", "2,25"]}).specs
DECIMALS = [Decimal("1.500"), Decimal("12.125"), None]


@pytest.mark.parametrize(
    "frame",
    [
        {"x": DECIMALS},
        pl.DataFrame({"x": DECIMALS}),
        pd.DataFrame({"x": [*DECIMALS[:2], Decimal("NaN")]}),
        {"x": [1.5, 12.125, "n/a"]},
    ],
)
def test_a_typed_number_has_no_decimal_mark(frame):
    for table in (Table(frame, decimal=","), as_table(frame, like=COMMAS)):
        assert table["x"].typed().to_list() == [1.5, 12.125, None]


@pytest.mark.parametrize("frame", [dict, pl.DataFrame])
def test_long_decimals_keep_their_digits(frame):
    long = ["123456789012345678901234", "123456789012345678901235"]
    fine = [Decimal("1.125"), Decimal("1234567890123456.125")]
    table = Table(frame({"ref": list(map(Decimal, long)), "x": fine}), decimal=",")
    assert (table["ref"].written().to_list(), table["x"].value(0)) == (long, 1.125)
    assert table["x"].text(1) == "1234567890123456.125"


@pytest.mark.parametrize("block", [12, 1000])
def test_json_numbers_among_text(read, monkeypatch, block):
    monkeypatch.setattr("cuedrop.tables.files.text.BLOCK_BYTES", block)
    text = "\n".join(json.dumps({"x": x}) for x in (1.125, "n/a", "2,5"))
    assert read(text, decimal=",")["x"].typed().to_list() == [1.125, None, 2.5]


def test_a_sheets_numbers_among_text(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b", "c"], [1.125, 1.125, 0.12345], ["N/A", "2,5", 0.5], [2.375, 3, 0.25]]:
        book.active.append(row)
    book.active["C2"].number_format = "0.000%"
    book.save(tmp_path / "t.xlsx")
    rows = read_table(tmp_path / "t.xlsx", decimal=",").to_polars().rows()
    assert rows == [(1.125, 1.125, 12.345), (None, 2.5, 50), (2.375, 3, 25)]


def test_nobody_is_born_in_the_future():
    today = date.today()
    soon = today + timedelta(days=400)
    born = Table({"DOB": [f"{day:%d %b %y}" for day in (date(1950, 3, 15), soon, today)]})["DOB"]
    assert [born.value(row).year for row in range(3)] == [1950, soon.year - 100, today.year]


def test_the_last_year_settles_the_century_for_later_files_too(read, cli, tmp_path):
    text = "due,x\n03/15/68,1\n03/15/75 10:30,2\n"
    with pytest.raises(CuedropError, match="--last-year"):
        read(text)
    for last, year in [(2030, 1968), (2080, 2068)]:
        table = Table.from_bytes(read(text, last_year=last).to_bytes())
        for one in (table, read(text, like=table.specs)):
            assert one["due"].typed().to_list() == [
                datetime(year, 3, 15),
                datetime(year + 7, 3, 15, 10, 30),
            ]
    assert "1968-03-15" in cli("inspect", tmp_path / "table.csv", "--last-year", 2030).out


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_the_end_of_time(tmp_path, suffix):
    write_table({"to": [datetime(2024, 1, 1, 9), datetime.max]}, tmp_path / f"t.{suffix}")
    column = read_table(tmp_path / f"t.{suffix}")["to"]
    assert (column.value(1).date(), column.text(1)[:10]) == (date.max, "9999-12-31")


@pytest.mark.parametrize(
    "cells",
    [
        pl.Series([0, 1, 3_000_000]).cast(pl.Date),
        pl.Series([0, 1, 2**31 - 1]).cast(pl.Date),
        pl.Series([0, 86_400 * 10**6, 2**63 - 1]).cast(pl.Datetime("us")),
        ["1970-01-01", "1970-01-02", "0000-01-01"],
    ],
)
def test_a_date_outside_the_calendar_is_a_stray(cells):
    with pytest.warns(TableWarning, match="Row 2.*is not a date"):
        column = Table({"to": cells})["to"]
    assert [column.value(row) for row in range(3)] == [date(1970, 1, 1), date(1970, 1, 2), None]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_names_that_polars_takes_for_patterns(tmp_path, suffix):
    frame = pl.DataFrame({"a": ["p", "q"], "b": [1, 2], "abc": [3, 5]})
    frame.columns = ["^a.*$", "*", "abc"]
    path = tmp_path / f"t.{suffix}"
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for row in [frame.columns, *frame.rows()]:
            book.active.append(row)
        book.save(path)
    else:
        getattr(frame, f"write_{suffix.replace('jsonl', 'ndjson')}")(path)
    for table in (read_table(path), Table(frame)):
        assert table.names == ("^a.*$_", "*_", "abc")
        assert (table["^a.*$"].value(1), table["*"].value(1)) == ("q", 2)
