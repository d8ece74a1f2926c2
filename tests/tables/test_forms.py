"""One table, however it was saved, reads the same."""

import csv
import gzip
import io
import json
from dataclasses import dataclass
from datetime import date

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuedrop import read_table
from cuedrop.tables import TableWarning

pytestmark = pytest.mark.filterwarnings("ignore:.*(is not UTF-8|was read as):UserWarning")

NAMES = ["amount", "count", "town", "seen", "remark"]
KINDS = {"town": "category", "remark": "text"}
TOWNS = ["Köln", "São Paulo", "NA", "None", "St. Ives, Cornwall", "a;b", "x|y"]


@dataclass
class Spelling:
    separator: str
    encoding: str
    line_end: str
    decimal: str
    money: str
    gap: str
    dates: str
    above: str
    quoting: int
    padded: bool
    loose_ends: bool
    zipped: bool


forms = st.builds(
    Spelling,
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    decimal=st.sampled_from(".,"),
    money=st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €", "{:.2f}%"]),
    gap=st.sampled_from(["", "?", "NA", "n/a", "-", "null"]),
    dates=st.sampled_from(
        ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]
    ),
    above=st.sampled_from(["", "sep={separator}\n", "Loans by branch\n\n", "Report\nMarch\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    padded=st.booleans(),
    loose_ends=st.booleans(),
    zipped=st.booleans(),
)
rows = st.lists(
    st.tuples(
        st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.none() | st.integers(0, 999),
        st.sampled_from(TOWNS),
        st.dates(date(1950, 1, 1), date(2050, 1, 1)),
        st.text('ab ,;"\n', max_size=8).map(lambda text: f"x{text}x"),
    ),
    min_size=1,
    max_size=10,
).map(
    # These settle what would else be truly ambiguous, and keep every column from being constant.
    lambda drawn: [
        (1234.5, 7, "Köln", date(2024, 1, 31), "first"),
        (0.25, 12, "Köln", date(2023, 12, 25), "second"),
        *drawn,
    ]
)


def saved(table, form):
    marks = str.maketrans(".,", ",.") if form.decimal == "," else {}
    text = io.StringIO()
    text.write(form.above.format(separator=form.separator).replace("\n", form.line_end))
    # With "\r" alone as its line end, the csv module would leave a cell's "\n" unquoted.
    quoting = csv.QUOTE_ALL if form.line_end == "\r" else form.quoting
    writer = csv.writer(
        text, delimiter=form.separator, lineterminator=form.line_end, quoting=quoting
    )
    lines = [NAMES] + [
        [
            form.gap if amount is None else form.money.format(amount).translate(marks),
            form.gap if count is None else str(count),
            town,
            seen.strftime(form.dates),
            remark,
        ]
        for amount, count, town, seen, remark in table
    ]
    for cells in lines:
        writer.writerow(
            [f" {c} " if form.padded else c for c in cells] + [""] * 2 * form.loose_ends
        )
        text.write(form.line_end * form.loose_ends)
    contents = text.getvalue().encode(form.encoding)
    return gzip.compress(contents) if form.zipped else contents


@given(rows, forms)
def test_any_table_in_any_form_reads_back_equal(tmp_path_factory, table, form):
    path = tmp_path_factory.mktemp("form") / "table.csv"
    path.write_bytes(saved(table, form))
    read = read_table(path, kinds=KINDS).to_polars()
    assert read.columns == NAMES
    assert read.rows() == table


TABLE = [
    (1.5, 3, "Köln", date(2024, 1, 31), "one"),
    (None, 4, "NA", date(2024, 2, 1), "two"),
    (-2.25, None, "Köln", date(2024, 2, 2), "one"),
]


def write_workbook(path):
    book = openpyxl.Workbook()
    for row in [["Loans"], [], NAMES, *TABLE]:
        book.active.append(row)
    book.save(path)


def write_json_lines(path):
    lines = (json.dumps(dict(zip(NAMES, row, strict=True)), default=str) for row in TABLE)
    path.write_text("\n".join(lines))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.xlsx", write_workbook),
        ("t.jsonl", write_json_lines),
        ("t.parquet", pl.DataFrame(TABLE, NAMES, orient="row").write_parquet),
        ("t.txt", lambda path: pl.DataFrame(TABLE, NAMES, orient="row").write_csv(path)),
    ],
)
def test_every_format_gives_the_same_table_and_json(tmp_path, cli, name, write):
    write(tmp_path / name)
    assert read_table(tmp_path / name).to_polars().rows() == TABLE
    report = json.loads(cli("inspect", tmp_path / name, "--json").out)
    assert report["rows"] == 3
    assert report["columns"][0] == {
        **{"name": "amount", "kind": "number", "missing": 1},
        **{"min": -2.25, "median": -0.375, "max": 1.5, "mean": -0.375},
    }
    assert report["columns"][2]["levels"] == {"köln": 2, "na": 1}


def test_a_sheet_is_chosen_by_name_or_number(tmp_path):
    book = openpyxl.Workbook()
    for sheet, value in [(book.active, 1), (book.create_sheet("March"), 7)]:
        for row in (["x"], [value], [value + 1]):
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    for sheet in ("march", 2):
        assert read_table(tmp_path / "t.xlsx", sheet=sheet)["x"].numbers.tolist() == [7, 8]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["Łódź", "Gdańsk", "Wrocław"]),
        ("cp1251", ["Москва", "Новосибирск", "Екатеринбург"]),
        ("utf-16-le", ["東京", "Köln", "Αθήνα"]),
    ],
)
def test_code_pages(tmp_path, encoding, words):
    lines = ["town,size", *(f"{word},{size}" for size, word in enumerate(words))]
    (tmp_path / "t.csv").write_bytes("\n".join(lines).encode(encoding))
    assert read_table(tmp_path / "t.csv").written()["town"].to_list() == words


def test_a_guessed_code_page_is_shown_with_a_word_however_late_it_comes(read):
    contents = "town,size\n" + "Leeds,1\n" * 20_000 + "Köln,2\n"
    with pytest.warns(TableWarning, match="cp125.. If 'Köln' looks wrong.*--encoding"):
        assert read(contents.encode("cp1252"))["town"].levels == ("Köln", "Leeds")


def test_a_file_without_a_header_keeps_its_first_row(read):
    table = read("b,30.83,+\na,58.67,-\nb,24.5,+\n")
    assert table.names == ("column_1", "column_2", "column_3")
    assert table["column_2"].numbers.tolist() == [30.83, 58.67, 24.5]


def test_duplicate_names_are_numbered(read):
    assert read("age, Age ,age\n1,2,3\n4,5,6\n").names == ("age", "Age", "age_2")


def test_excels_percentages_and_padded_codes_read_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "rate", "zip", "x"], [None, 0.123, 1234, 0.5], [None, "?", 99999, 2]]:
        book.active.append(row)
    book.active["B3"].number_format, book.active["C3"].number_format = "0.0%", "00000"
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert table.written().rows() == [("12.3%", "01234", "0.5"), ("?", "99999", "2")]
    assert table["rate"].value(0) == 12.3


def test_an_accountants_zero(read):
    assert read("x,y\n $-   ,a\n $5.50 ,b\n $(2.00),a\n")["x"].numbers.tolist() == [0, 5.5, -2]
