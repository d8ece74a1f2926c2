"""What people and programs put in and around a table."""

import json
import zipfile
from datetime import date, timedelta

import openpyxl
import pytest
import xlsxwriter

from cuedrop import CuedropError, Table, read_table, write_table
from cuedrop.tables import ReadOptions, TableWarning, as_table, load_table

pytestmark = pytest.mark.filterwarnings("error")

BODY = "hill,10,1.5\nbay,12,2.5\nhill,11,3.5\nbay,17,4.5\n"
ROWS = [("hill", 10, 1.5), ("bay", 12, 2.5), ("hill", 11, 3.5), ("bay", 17, 4.5)]


@pytest.mark.parametrize(
    "above",
    [
        "# Daily means\n# Stations: hill, bay, lake, cape, dune\n#\n",
        "# Stations: hill, bay, lake\n",
        "# one; two; three; four\n" * 300,
        "1,2,3\n",
        "Report\nNo.,(1),(2)\n",
    ],
    ids=["wide comment", "comment as wide as the table", "long comment", "numbers", "brackets"],
)
def test_comments_and_column_numbers_above_the_header(read, above):
    table = read(f"{above}place,depth,level\n{BODY}")
    assert (table.names, table.to_polars().rows()) == (("place", "depth", "level"), ROWS)


def test_a_header_or_a_row_may_begin_with_a_hash(read):
    assert read(f"# By NumPy\n# place,depth,level\n{BODY}").names == ("# place", "depth", "level")
    assert len(read("colour,n\n#fff,1\n#000,2\n")) == 2
    with pytest.raises(CuedropError, match=r"line 6: this looks like a comment"):
        read(f"place,depth,level\n{BODY}# More\n{BODY}")


@pytest.mark.parametrize("units", [",m,kg", "name,[m],%", "-,m,-"])
def test_a_row_of_units_is_left_out_with_a_warning(read, units):
    with pytest.warns(TableWarning, match="line 2.*was left out.*--all-rows"):
        assert read(f"place,depth,level\n{units}\n{BODY}").to_polars().rows() == ROWS


@pytest.mark.parametrize("first", ["hill,unknown,unknown", "cape,#DIV/0!,#DIV/0!", "cape,<5,<1"])
def test_a_first_row_of_strays_is_still_a_row(read, first):
    with pytest.warns(TableWarning, match="is not a number"):
        assert len(read(f"place,depth,level\n{first}\n{BODY}")) == 5


def test_columns_left_as_text_are_neither_judged_nor_refused(tmp_path):
    (tmp_path / "t.csv").write_text("seen,n\n01/02/2024,1\n03/04/2024,2\n")
    table = load_table(tmp_path / "t.csv", ReadOptions(as_text=lambda names: names[:1]))
    assert table.to_polars().row(0) == ("01/02/2024", 1)


def test_full_width_digits(read):
    table = read("x,seen\n１２．５,２０２４／１／３１\n－３,２０２４年２月１日\n")
    assert table.to_polars().rows() == [(12.5, date(2024, 1, 31)), (-3, date(2024, 2, 1))]


@pytest.mark.parametrize("nested", [1, [1]])
def test_half_an_emoji_becomes_a_replacement_character(read, tmp_path, nested):
    rows = [{"n": nested, "text": text} for text in ("cut \ud83d", "\ude42 cut", "🙂", r"\ud83d")]
    for table in (read("\n".join(map(json.dumps, rows))), Table(rows)):
        write_table(table, tmp_path / "out.csv")
        written = read_table(tmp_path / "out.csv", header=True).written()
        assert written["text"].to_list() == ["cut �", "� cut", "🙂", r"\ud83d"]


def test_json_lines_with_ever_new_keys(read, monkeypatch):
    monkeypatch.setattr("cuedrop.tables.files.text.BLOCK_BYTES", 4000)
    with pytest.raises(CuedropError, match=r"there are 2,\d+ columns, and the limit is 2,000"):
        read("\n".join(f'{{"key {n}": 1}}' for n in range(10_000)))


LOG = "id,temp,sky\n" + "".join(
    f"{n - 200},-200.00,-200\n" if n % 10 == 0 else f"{n - 200},{10 + n % 13},{'ab'[n % 2]}\n"
    for n in range(40)
)


def test_a_code_for_a_gap_is_suspected_until_it_is_named(read, cli, tmp_path):
    with pytest.warns(TableWarning, match="-200 lies far from the others in 'temp'.*--gap=-200"):
        assert read(LOG)["temp"].value(0) == -200
    table = Table.from_bytes(read(LOG, gaps=[-200]).to_bytes())
    assert table.to_polars().row(0) == ("-200", None, None)
    assert (table["temp"].text(0), table["sky"].levels) == ("-200.00", ("a", "b"))
    assert as_table({"temp": [-200, 5]}, like=[table["temp"].spec]).to_polars().row(0) == (None,)
    for flag, missing in [("-200", [0, 4, 4]), ("TEMP=-200", [0, 4, 0])]:
        report = json.loads(cli("inspect", tmp_path / "table.csv", "--gap", flag, "--json").out)
        assert [column["missing"] for column in report["columns"]] == missing


def workbook_with(cell, path):
    book = openpyxl.Workbook()
    for row in [["a", "b", "empty", "c"], [1, 0.1234567890123], [2, cell], [3, 4], [4, 5, None, 1]]:
        book.active.append(row)
    book.save(path)
    return path


def test_a_duration_among_a_workbooks_numbers_is_a_stray(tmp_path):
    with pytest.warns(TableWarning, match="row 3.*column 'b' is not a number"):
        table = read_table(workbook_with(timedelta(hours=30), tmp_path / "t.xlsx"))
    assert table.to_polars()["b"].to_list() == [0.1234567890123, None, 4, 5]


def test_a_spill_error_is_named(tmp_path):
    with (
        zipfile.ZipFile(workbook_with("#REF!", tmp_path / "ref.xlsx")) as old,
        zipfile.ZipFile(tmp_path / "t.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"#REF!", b"#SPILL!"))
    with pytest.raises(CuedropError, match="shows the error #SPILL!"):
        read_table(tmp_path / "t.xlsx")


def test_formulas_that_were_never_calculated(tmp_path):
    for name, value in [("calculated", 2), ("never", 0)]:
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["x", 5])
            sheet.write_formula("A3", "=1+1", None, value)
    assert read_table(tmp_path / "calculated.xlsx")["x"].numbers.tolist() == [5, 2]
    with pytest.warns(TableWarning, match="never calculated, such as in cell A3"):
        read_table(tmp_path / "never.xlsx")
