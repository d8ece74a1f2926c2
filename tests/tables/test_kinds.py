import json
import pickle
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from cuedrop import CuedropError, Table
from cuedrop.tables import TableWarning, as_table
from cuedrop.tables.target import read_target


@pytest.fixture
def register(tmp_path):
    lines = ["account,card,pay,smoker,seen,remark,branch,grade"] + [
        f'{n * 7:05},{"" if n == 1 else 9007199254740993000 + n},"{52 + n},000.00",'
        f"{['Yes', 'yes ', 'YES', 'no'][n % 4]},2024-03-{n % 28 + 1:02},"
        f"Asked about case {n} by phone,north,{['low', 'high', 'mid'][n % 3]}"
        for n in range(1, 41)
    ]
    (tmp_path / "register.csv").write_text("\n".join(lines))
    return tmp_path / "register.csv"


def test_kinds_are_inferred_and_the_user_hears_what_is_left_out(cli, register):
    outcome = cli("inspect", register, "--json")
    kinds = [column["kind"] for column in json.loads(outcome.out)["columns"]]
    assert kinds == ["id", "id", "number", "category", "date", "text", "constant", "category"]
    assert "'card' (an id), 'remark' (free text), 'branch' (constant)" in outcome.err


def test_inspect_prints_what_was_detected_and_kinds_can_be_set(cli, register):
    out = cli("inspect", register, "--kind", " GRADE=ordered:low,mid,high").out
    assert "encoding utf-8, separator ',', header line 1" in out
    assert "low < mid < high" in out
    assert "Did you mean 'grade'?" in cli("inspect", register, "--kind", "grde=text").err


def test_values_are_kept_as_written_beside_their_numbers(read, register):
    table = read(register.read_text())
    for stored in (table, Table.from_bytes(table.to_bytes()), pickle.loads(pickle.dumps(table))):
        assert stored["account"].text(0) == "00007"
        assert [stored["card"].text(row) for row in (0, 1)] == ["", "9007199254740993002"]
        assert (stored["pay"].text(0), stored["pay"].value(0)) == ("53,000.00", 53000)
        assert stored["seen"].value(0) == date(2024, 3, 2)
        assert [level.lower() for level in stored["smoker"].levels] == ["no", "yes"]


def test_a_stray_word_is_reported_with_its_line_and_stays_a_gap(read):
    with pytest.warns(
        TableWarning, match=r"table.csv, line 4: 'ten' in column 'x' is not a number"
    ):
        table = read("x,y\n1,a\n2,b\nten,a\n4,b\n5,a\n")
    assert table["x"].kind == "number"
    assert table["x"].value(2) is None


def test_day_and_month_are_never_guessed(read):
    text = "seen,x\n01/02/2024,1\n03/04/2024,2\n"
    with pytest.raises(CuedropError, match=r"line 2.*ambiguous.*--dates dmy"):
        read(text)
    assert read(text, dates="mdy")["seen"].value(0) == date(2024, 1, 2)


def test_a_mark_that_could_be_either_is_refused_until_named(read):
    text = "x;y\n1.234;a\n5.678;b\n"
    with pytest.raises(CuedropError, match=r"line 2.*1\.234 or 1234.*--decimal"):
        read(text)
    assert read(text, decimal=",")["x"].numbers.tolist() == [1234, 5678]


def test_a_later_table_is_read_as_the_first_was():
    first = Table({"zip": ["01234", "99999", "01234"], "pay": ["1,5", "2,25", "3"]})
    later = as_table({"PAY": ["1,250"], "zip": [1234]}, like=first.take([0]).specs[:1])
    assert later["zip"].value(0) == "01234"


def test_pandas_types_carry_over():
    table = Table(
        pd.DataFrame(
            {
                "count": pd.array([1, None, 3], dtype="Int64"),
                "flag": [True, False, True],
                "size": pd.Categorical(["L", "S", None], ["S", "L"], ordered=True),
                "seen": pd.to_datetime(["2024-01-31", None, "2024-03-01"]),
                7: ["a", np.nan, "b"],
            }
        )
    )
    assert [c.kind for c in table.columns] == ["number", "category", "ordered", "date", "category"]
    assert [column.value(1) for column in table.columns] == [None, False, "S", None, None]


def test_a_float_array_is_not_copied():
    values = np.random.default_rng(0).normal(size=(10, 3))
    assert np.shares_memory(Table(values)["x1"].numbers, values)


def test_a_wider_target_is_merged_and_one_class_is_refused():
    table = Table({"y": ["low", "mid", "High", "high"], "same": ["a"] * 4})
    assert read_target(table, "y", positive=["mid", "HIGH"]).codes.tolist() == [0, 1, 1, 1]
    with pytest.raises(CuedropError, match="only the class 'a'"):
        read_target(table, "same")


def test_two_digit_years_are_not_guessed_silently(read):
    with pytest.raises(CuedropError, match=r"line 2.*may be 1968 or 2068.*--last-year"):
        read("hired,x\n24/03/68,1\n13/10/85,2\n")
    text = "seen,x\n22-05-01,1\n24-10-28,2\n"
    with pytest.raises(CuedropError, match="the year may come first"):
        read(text)
    assert read(text, dates="ymd")["seen"].value(0) == date(2022, 5, 1)


def test_percentages_beside_plain_numbers_are_refused(read):
    with pytest.raises(CuedropError, match=r"line 3.*may be 0\.12% or 12%"):
        read("rate,x\n12%,1\n0.12,2\n")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Sept. 13th, 2024", date(2024, 9, 13)),
        ("31JAN24", date(2024, 1, 31)),
        ("31. 1. 69", date(1969, 1, 31)),
        ("Mon, 13 May 2024 10:20:30 GMT", datetime(2024, 5, 13, 10, 20, 30)),
        ("1/31/2024 3:04 PM", datetime(2024, 1, 31, 15, 4)),
        ("1.2.3", "1.2.3"),
    ],
)
def test_spellings_of_dates(written, value):
    assert Table({"x": [written, None]})["x"].value(0) == value
