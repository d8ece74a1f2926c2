"""The files of one Parquet folder differ, and no row or value is lost for it."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import polars as pl
import pytest

from cuedrop import CuedropError, read_table

LONG_ID = 9_007_199_254_740_993  # the first whole number that no float holds
DAY = date(2024, 1, 5)
ROWS = pl.DataFrame({"x": [1, 2, 3]})


def write(folder, *columns):
    for number, cells in enumerate(columns):
        pl.DataFrame({"x": cells, "n": number}).write_parquet(folder / f"{number}.parquet")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([LONG_ID], [5.0, float("nan")], ["9007199254740993", "5", None]),
        ([DAY], pl.Series([None], dtype=pl.Float64), ["2024-01-05", None]),
        ([DAY], [float("nan")], ["2024-01-05", None]),
        ([1.125], pl.Series([None], dtype=pl.String), ["1.125", None]),
        ([7], pl.Series([None], dtype=pl.List(pl.String)), ["7", None]),
        ([Decimal("1.25")], [2.5], ["1.25", "2.5"]),
        (["A7"], [8.0], ["A7", "8"]),
        (["2024-02-06"], [DAY], ["2024-02-06", "2024-01-05"]),
        ([DAY], [datetime(2024, 2, 6, 9, 30)], ["2024-01-05 00:00:00", "2024-02-06 09:30:00"]),
        (
            pl.Series(["a"], dtype=pl.Enum(["a"])),
            pl.Series(["b"], dtype=pl.Enum(["b"])),
            ["a", "b"],
        ),
    ],
)
def test_values_stay_as_they_were_whatever_type_another_file_has(
    tmp_path, first, second, expected, order
):
    write(tmp_path, *[first, second][::order])
    written = read_table(tmp_path, kinds={"x": "text"})["x"].written()
    assert sorted(written, key=str) == sorted(expected, key=str)


def test_dates_stay_dates_beside_a_file_that_has_none_yet(tmp_path):
    write(tmp_path, pl.Series([None], dtype=pl.Float64), [DAY, date(2024, 3, 1), DAY])
    assert read_table(tmp_path).to_polars()["x"].to_list() == [None, DAY, date(2024, 3, 1), DAY]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([DAY], [19727]),
        ([timedelta(minutes=1)], [60]),
        ([LONG_ID], [0.5]),
        (["1,5"], [1.125]),
        ([datetime(2024, 1, 5, 9)], [datetime(2024, 1, 5, 9, tzinfo=UTC)]),
    ],
)
def test_types_that_cannot_be_joined_are_refused_with_their_files(tmp_path, first, second):
    write(tmp_path, first, second)
    with pytest.raises(CuedropError, match=r"'x' is .*0\.parquet and .*1\.parquet.*same type"):
        read_table(tmp_path)


def test_a_respelled_heading_is_the_same_column(tmp_path):
    pl.DataFrame({"Net pay": [1, 2], "age": [5, 6]}).write_parquet(tmp_path / "a.parquet")
    pl.DataFrame({"age": [7.5], "NET PAY ": [3]}).write_parquet(tmp_path / "b.parquet")
    table = read_table(tmp_path)
    assert [list(table[name].numbers) for name in table.names] == [[1, 2, 3], [5, 6, 7.5]]


@pytest.fixture
def folder(tmp_path):
    ROWS.write_parquet(tmp_path / "loans" / "year=2023" / "part-0", mkdir=True)
    return tmp_path / "loans"


def test_a_linked_folder_is_read(folder, tmp_path):
    ROWS.write_parquet(tmp_path / "archive" / "part-0", mkdir=True)
    (folder / "year=2024").symlink_to(tmp_path / "archive")
    assert list(read_table(folder)["year"].written()) == ["2023"] * 3 + ["2024"] * 3


@pytest.mark.parametrize(
    ("target", "words"),
    [("year=2023", "count twice"), (".", "count twice"), ("unmounted", "leads nowhere")],
)
def test_a_link_neither_doubles_nor_drops_rows(folder, target, words):
    (folder / "latest").symlink_to(target)
    with pytest.raises(CuedropError, match=f"latest.*{words}"):
        read_table(folder)


def test_a_link_into_a_delta_table_is_refused(folder, tmp_path):
    ROWS.with_columns(y=1).write_delta(tmp_path / "d", delta_write_options={"partition_by": "y"})
    (folder / "year=2024").symlink_to(tmp_path / "d" / "y=1")
    with pytest.raises(CuedropError, match="Name that table's own folder"):
        read_table(folder)


@pytest.mark.parametrize(
    ("name", "content"), [("part-1", b""), ("part-1", b"\0\0\0\0PAR1"), ("march.csv", b"x\n4\n")]
)
def test_a_file_that_may_hold_rows_is_not_passed_over(folder, name, content):
    (folder / name).write_bytes(content)
    with pytest.raises(CuedropError, match=f"{name} is damaged or not Parquet"):
        read_table(folder)
    (folder / name).rename(folder / f"_{name}")
    assert len(read_table(folder)) == 3


LONG = pl.lit("x" * 100_000)


@pytest.mark.parametrize(
    "cells",
    [
        LONG.cast(pl.Categorical),
        pl.struct(note=LONG.cast(pl.Categorical)),
        pl.concat_list(LONG.cast(pl.Categorical)),
    ],
)
def test_a_small_file_that_stands_for_gigabytes_is_refused(tmp_path, cells):
    pl.select(n=pl.int_range(30_000) % 7, x=cells).write_parquet(tmp_path / "small.parquet")
    with pytest.raises(CuedropError, match="unpacks to more than the limit of 1,073,741,824"):
        read_table(tmp_path / "small.parquet")


@pytest.mark.parametrize(
    ("cell", "rows"), [(0, 500_000), ("x" * 1_000, 4_000)], ids=["numbers", "text"]
)
def test_the_limit_counts_every_file_of_a_folder(tmp_path, monkeypatch, cell, rows):
    """Each file unpacks to 4 MB."""
    monkeypatch.setattr("cuedrop.tables.files.limits.UNPACKED_BYTES", 6_000_000)
    for name in "ab":
        pl.select(x=pl.repeat(cell, rows)).write_parquet(tmp_path / name, statistics=False)
    assert len(read_table(tmp_path / "a")) == rows
    with pytest.raises(CuedropError, match="unpacks"):
        read_table(tmp_path)
