"""Rows that come later: read like the earlier ones, added to them, and compared with them."""

from datetime import date

import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError, Table, read_table, write_table
from cuedrop.tables import ColumnSpec, ReadOptions, TableWarning, as_table, describe_shift
from cuedrop.tables.reading import read_batches

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=["frame", "table", "file", "stream"])
def values_like(request, tmp_path):
    """The later cells' values when read like the earlier ones, by each road in turn."""

    def read(earlier, later):
        stored = [ColumnSpec.from_dict(spec.to_dict()) for spec in Table({"x": earlier}).specs]
        data, path = {"x": later, "n": range(len(later))}, tmp_path / "t.csv"
        write_table(data, path)
        table = {
            "frame": lambda: as_table(data, like=stored),
            "table": lambda: as_table(Table(data), like=stored),
            "file": lambda: read_table(path, like=stored, header=True),
            "stream": lambda: next(read_batches(path, stored, ReadOptions(header=True))),
        }[request.param]()
        return [table["x"].value(row) for row in range(len(later))]

    return read


@pytest.mark.parametrize(
    ("earlier", "later", "values"),
    [
        (["yes", "no"], [True, False], ["yes", "no"]),
        (["Y", "N"], [0, 1], ["N", "Y"]),
        (["yes", "no", "unsure"], ["TRUE", "unsure"], ["yes", "unsure"]),
        ([True, False], ["no", "Yes"], [False, True]),
        ([1, 0], ["no", "Yes"], [0, 1]),
        (["1", "2", "more", "more"], [1.0, 2.0], ["1", "2"]),
        (["$1,200.50", "$7"], ["1200.5", "USD 8"], [1200.5, 8]),
        (["35%", "7%"], [35, 0.5, 7], [35, 0.5, 7]),
        (["0.4%", "1.5%"], [0.9], [0.9]),
        (["5 zł", "7 zł"], ["PLN 8", "0 €"], [8, 0]),
        (["2030-05-01", "2066-05-01"], ["13/05/70"], [date(2070, 5, 13)]),
    ],
)
def test_what_is_certain_is_converted_without_a_word(values_like, earlier, later, values):
    assert values_like(earlier, later) == values


@pytest.mark.parametrize(
    ("earlier", "later", "values", "words"),
    [
        ([0.35, 0.07], ["35%", "50%"], [0.35, 0.5], "35% was read as 0.35"),
        ([35, 7], ["35%", "50%"], [35, 50], "has %, where the earlier rows had no sign"),
        (
            ["2023-01-31", "2023-02-01"],
            [45292, 45293],
            [date(2024, 1, 1), date(2024, 1, 2)],
            "as Excel counts",
        ),
        (["part-time", "no"], ["part time", "no"], ["part time", "no"], "means 'part-time'"),
    ],
)
def test_the_rest_is_warned_of(values_like, earlier, later, values, words):
    with pytest.warns(TableWarning, match=f"Column 'x' .*{words}"):
        assert values_like(earlier, later) == values


@pytest.mark.parametrize(
    ("earlier", "later", "words"),
    [
        (["35%", "7%"], [0.35, 0.07], r"may be 0\.35% or 35%"),
        (["90%", "7%"], ["0.9", "1.05"], r"may be 0\.9% or 90%"),
        (["90%", "7%"], ["50%", "0.5"], r"may be 0\.5% or 50%"),
        ([0.9, 1.05], ["90%"], r"may be 90 or 0\.9"),
        ([0.25, 0.75], ["0.5%"], r"may be 0\.5 or 0\.005"),
        (["$5", "$7"], ["5 €"], r"'5 €' in column 'x' is not in \$"),
        (["$5", "$7"], ["5%"], r"is not in \$"),
        (["5%", "7%"], ["£5"], "is not in %"),
        ([5, 7], ["$5", "6 €"], r"'6 €' in column 'x' is not in \$"),
    ],
)
def test_another_unit_is_refused(values_like, earlier, later, words):
    with pytest.raises(CuedropError, match=words):
        values_like(earlier, later)


def test_fractions_in_an_array_are_refused_too():
    older = ColumnSpec.from_dict({"name": "x", "kind": "number", "unit": "%"})
    with pytest.raises(CuedropError, match="has no percent sign"):
        as_table(np.array([[0.9]]), like=[older])


@pytest.mark.usefixtures("recwarn")
@pytest.mark.parametrize(
    ("first", "later", "row"),
    [
        ("a;b\n1,5;1.5\n2,5;2.5\n", "a;b\n3,5;1.250\n", (3.5, 1.25)),
        ("a;b\n1,5;1.2\n2,5;beta\n3;rc\n", "a;b\n1.250;1.2\n", (1250, "1.2")),
        ("a;b\n1,5;1,5\n2,5;2,5\n", "a,b\n3.5,1.250\n", (3.5, 1.25)),
        (
            "a,b\n31/01/2024,01/31/2024\n30/01/2024,01/30/2024\n",
            "a,b\n13/02/2024,02/03/2024\n",
            (date(2024, 2, 13), date(2024, 2, 3)),
        ),
        ("a\n1940-05-01\n1990-05-01\n", "a\n13/05/45\n", (date(1945, 5, 13),)),
        ("x,red\ny,red\nx,red\ny,blue\nx,blue\ny,red\n", "y,blue\n", ("y", "blue")),
    ],
    ids=["two marks", "a version", "saved anew", "two orders", "century", "no header"],
)
def test_one_row_is_read_as_the_first_file_was(read, first, later, row):
    assert read(later, like=read(first).specs).to_polars().rows() == [row]


def test_one_row_keeps_the_year_first(read):
    like = read("seen,x\n22-05-01,1\n24-10-28,2\n", dates="ymd").specs
    assert read("seen,x\n24-10-15,1\n", like=like)["seen"].value(0) == date(2024, 10, 15)


def test_one_row_keeps_the_code_page(read):
    like = read("town,x\nPlzeň,1\nBrno,2\n").specs
    with pytest.warns(TableWarning, match="read as cp1250"):
        assert read("town,x\nPlzeň,1\n".encode("cp1250"), like=like)["town"].value(0) == "Plzeň"


@pytest.mark.usefixtures("recwarn")
@pytest.mark.parametrize(
    ("earlier", "later", "written"),
    [
        (["1,5", "1.250"], [1.125, 7], ["1,125", "7"]),
        (["1,5", "1.250"], ["1.125", "2.5"], ["1,125", "2,5"]),
        ([1.125, 2.5], ["1.250", "2,5"], ["1250", "2.5"]),
        (["90%", "7%"], [0.5, 35], ["0.5%", "35%"]),
        ([0.9, 0.07], ["7%", "35%"], ["0.07", "0.35"]),
        (["31/01/2024", "01/02/2024"], ["01/31/2024", "03/04/2024"], ["2024-01-31", "2024-03-04"]),
    ],
)
def test_rows_of_two_spellings_come_back_from_a_file(tmp_path, earlier, later, written):
    table = Table({"x": earlier}).extended({"x": later})
    assert table["x"].written().to_list()[2:] == written
    for rows in ([0, 1, 2, 3], [2], [3]):
        write_table(table.take(rows), tmp_path / "t.csv")
        back = read_table(tmp_path / "t.csv", like=table.specs, separator="comma")
        assert back["x"].numbers.tolist() == table["x"].numbers[rows].tolist()


def test_one_and_two_are_not_taken_for_yes_and_no():
    with pytest.warns(TableWarning, match="new to the model"):
        later = as_table({"x": [1, 2, 1]}, like=Table({"x": ["yes", "no"]}).specs)
    assert later["x"].numbers.tolist() == [-1] * 3


def test_a_spec_stored_without_its_unit_takes_none_from_the_first_batch(tmp_path, monkeypatch):
    monkeypatch.setattr("cuedrop.tables.files.text.BLOCK_BYTES", 10)
    (tmp_path / "t.csv").write_text("rate\n0.5\n35%\n")
    like = [ColumnSpec.from_dict({"name": "rate", "kind": "number"})]
    batches = read_batches(tmp_path / "t.csv", like=like)
    assert [batch["rate"].numbers.tolist() for batch in batches] == [[0.5], [35]]


def test_no_kind_is_advised_where_the_kinds_are_fixed():
    with pytest.warns(TableWarning, match=r"read as a gap. Mend it\.$"):
        as_table({"x": ["1", "ten"]}, like=Table({"x": [1, 2]}).specs)


FIRST = {
    "id": [1, 2, 3],
    "pay": [1.5, None, 3.0],
    "town": ["York", "Leeds", "York"],
    "paid": [True, False, True],
    "seen": [date(2024, 1, day) for day in (1, 2, 3)],
    "branch": ["north"] * 3,
}
LATER = {
    "branch": ["north", "south"],
    "ID": ["4", "5"],
    "pay": ["$2,000.50", "?"],
    "town": ["Hull", "leeds "],
    "paid": ["no", "partly"],
    "seen": ["31 Jan 2024", None],
    "other": [1, 2],
}


def test_new_rows_keep_old_codes_and_their_own_spelling():
    table = Table(FIRST).extended(LATER)
    assert table.names == tuple(FIRST)
    assert table["town"].levels == ("Leeds", "York", "Hull")
    assert table["town"].numbers.tolist() == [1, 0, 1, 2, 0]
    assert table["paid"].numbers.tolist() == [1, 0, 1, 0, 2]
    assert table.written()["pay"].to_list() == ["1.5", None, "3", "$2,000.50", "?"]
    assert [c.value(3) for c in table.columns] == [
        *(4, 2000.5, "Hull", "False", date(2024, 1, 31), "north")
    ]
    assert (table["branch"].kind, table["branch"].value(4)) == ("text", "south")


@pytest.mark.parametrize("as_read", [True, False])
def test_stored_parts_give_the_same_table_again(as_read):
    whole = Table(FIRST).extended(LATER)
    part = Table(LATER) if as_read else whole.take([3, 4])
    first, part = (Table.from_bytes(table.to_bytes()) for table in (Table(FIRST), part))
    again = first.extended(part)
    assert again.specs == whole.specs
    assert again.written().equals(whole.written())
    assert again.to_polars().equals(whole.to_polars())


def test_a_missing_column_or_a_level_outside_an_order_is_refused():
    table = Table({"size": ["S", "L"], "n": [1, 2]}, kinds={"size": ["S", "L"]})
    with pytest.raises(CuedropError, match="Column 'n' is missing"):
        table.extended({"size": ["S"]})
    with pytest.raises(CuedropError, match=r"'XL' in column 'size' is not in .* \(S, L\)"):
        table.extended({"size": ["S", "XL"], "n": [1, 2]})


def test_an_array_grows_by_an_array():
    table = Table(np.array([[1.0, 2], [3, 4]])).extended(np.array([[np.nan, 6]]))
    assert table.to_polars().rows() == [(1, 2), (3, 4), (None, 6)]


def loans(rng, rows):
    towns = rng.choice(["Leeds", "York", "Hull"], rows, p=[0.6, 0.3, 0.1])
    pay = np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(3, 1, rows))
    return pl.DataFrame({"pay": pay, "children": rng.poisson(1, rows), "town": towns})


def test_more_of_the_same_is_no_shift():
    rng = np.random.default_rng(0)
    earlier = Table(loans(rng, 2000))
    assert not any(describe_shift(earlier, loans(rng, rows)) for rows in [1, 5, 50, 500, 5000] * 5)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (pl.col("pay") * 3, "Column 'pay' averages"),
        (pl.col("pay") / 1000, "Column 'pay' averages 0.03"),
        (pl.col("children") + 1, "Column 'children' averages"),
        (pl.col("pay").shift(150), "Column 'pay' is empty in 5"),
        (pl.col("town").replace("York", "Hull"), "Column 'town' is '"),
        (pl.col("town").shift(1, fill_value="Bath"), "no earlier row has: 'Bath'"),
    ],
)
def test_a_shift_is_named(change, words):
    rng = np.random.default_rng(0)
    [sentence] = describe_shift(Table(loans(rng, 2000)), loans(rng, 300).with_columns(change))
    assert words in sentence


def test_later_dates_are_named_as_dates():
    days = np.datetime64("2024-01-01") + np.arange(200) % 100
    assert describe_shift(Table({"on": days}), {"on": days + 60}) == [
        "Column 'on' averages 2024-04-19 in the new rows, against 2024-02-19 before."
    ]


@pytest.mark.parametrize("number", [0.0, 0.1])
def test_a_number_that_never_varies_is_no_shift(number):
    earlier = Table({"rate": [number] * 300}, kinds={"rate": "number"})
    assert not describe_shift(earlier, {"rate": [number] * 70})


def test_a_bare_number_after_percentages_is_refused_if_it_could_be_a_fraction():
    small, large = (Table({"x": [f"{step * n}%" for n in range(1, 50)]}) for step in (0.25, 2))
    with pytest.raises(CuedropError, match=r"0\.9% or 90%"):
        small.extended({"x": ["0.9", "0.04"]})
    assert large.extended({"x": ["3", "4"]})["x"].value(-1) == 4
