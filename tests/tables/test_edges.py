"""Lines at the head and foot of a table: which are rows, and which are not."""

import csv
import io
import warnings
from datetime import date

import openpyxl
import polars as pl
import pytest

from cuedrop import CuedropError, read_table
from cuedrop.tables import TableWarning
from cuedrop.tables.reading import read_batches

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*(is not a|new to the model)")

HEADER = "name,fee,plan,visits\n"
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu"]
BODY = "".join(f"{name},{50 + n},{'ab'[n % 2]},{n % 5}\n" for n, name in enumerate(NAMES))


@pytest.fixture(params=["csv", "stream", "xlsx"])
def names_in(request, tmp_path, monkeypatch, read):
    """The first column of the rows that are read, by each road in turn."""

    def of_csv(text):
        return read(text)["name"].written().to_list()

    def of_stream(text):
        monkeypatch.setattr("cuedrop.tables.files.text.BLOCK_BYTES", 50)
        like = read(HEADER + BODY).specs
        (tmp_path / "t.csv").write_text(text)
        batches = read_batches(tmp_path / "t.csv", like)
        return pl.concat(batch["name"].written() for batch in batches).to_list()

    def of_xlsx(text):
        book = openpyxl.Workbook()
        for row in csv.reader(io.StringIO(text)):
            book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(tmp_path / "t.xlsx")
        return read_table(tmp_path / "t.xlsx")["name"].written().to_list()

    return {"csv": of_csv, "stream": of_stream, "xlsx": of_xlsx}[request.param]


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        (",EUR,,a year\n", ""),
        ('Who?,How much?,"Which\n\nplan?",How often?\n{q1},{q2},{q3},{q4}\n', ""),
        ("", "Total,666,,21\n"),
        ("", ",666,,21\nMean,55,,2\n"),
        ("", ",,,\nMembers,,,\nDo not copy,,,\n"),
        ("", "\nMembers\nPrinted:,2024-05-02\n# The end\n"),
    ],
    ids=["units", "survey", "total", "bare sums", "small print", "short lines"],
)
def test_what_does_not_fit_is_left_out_and_named(names_in, head, foot):
    with pytest.warns(TableWarning, match="was left out") as told:
        assert names_in(HEADER + head + BODY + foot) == NAMES
    lines = [row for row in csv.reader(io.StringIO(head + foot)) if any(row)]
    assert len(told) == len(lines)


@pytest.mark.parametrize(
    "row", ["Mo,,a,", "Mo,51,,", "Mo,absent,c,absent", "Total,52,b,1", "Mo,90000,c,3", "Mo,?,?,?"]
)
def test_an_odd_row_is_still_a_row(names_in, row):
    name = row.partition(",")[0]
    assert names_in(f"{HEADER}{row}\n{BODY}") == [name, *NAMES]
    assert names_in(f"{HEADER}{BODY}{row}\n") == [*NAMES, name]


def test_an_id_alone_is_a_row_and_so_is_a_name_like_others(read):
    assert len(read("ref,x,y\nA1,1,2\nA2,3,4\nA3,5,7\nA10,,\n")) == 4
    assert len(read("name,x,y\nAnn,1,2\nBo,,\nCy,5,7\nDi,6,8\nEd,,\n")) == 5


def test_only_the_ends_of_a_long_stream_are_trimmed(names_in):
    middle = BODY * 7 + "Mo,,,\n" + BODY * 7
    with pytest.warns(TableWarning, match="was left out"):
        names = names_in(f"{HEADER},EUR,,a year\n{middle}Total,9324,,\n")
    assert names == [*NAMES * 7, "Mo", *NAMES * 7]


def test_a_row_that_was_cut_short_is_refused(read):
    with pytest.raises(CuedropError, match="line 14: the row has 2 cells"):
        read(HEADER + BODY + "Mo,51\n")


def test_all_rows_keeps_them(read, cli, tmp_path):
    assert len(read(HEADER + BODY + "Total,666,,21\n", all_rows=True)) == 13
    assert "13 rows" in cli("inspect", tmp_path / "table.csv", "--all-rows").out


def test_a_footer_leaves_a_sheets_types_alone(tmp_path):
    book = openpyxl.Workbook()
    for row in [["seen", "x", "y"], *([date(2024, 1, n), n, n] for n in (1, 2, 3)), ["Draft"]]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.warns(TableWarning, match="row 5: 'Draft' was left out"):
        assert read_table(tmp_path / "t.xlsx")["seen"].text(2) == "2024-01-03"


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ([f"Subject {word}" for word in "abcdefgh"], "RE:,104,2"),
        (["good", "poor"] * 4, "average,104,2"),
        ([f"Ann {word}" for word in "abcdefgh"], "Bob Ray,refused,not stated"),
        ([f"L{number}" for number in range(8)], "N-103,,"),
    ],
)
def test_a_last_row_that_only_resembles_a_footer_stays(read, first, last):
    lines = [f"{cell},{100 + 7 * place},{place % 3}" for place, cell in enumerate(first)]
    with warnings.catch_warnings(action="ignore"):
        assert len(read("\n".join(["a,b,c", *lines, last]))) == 9
