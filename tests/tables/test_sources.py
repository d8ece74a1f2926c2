"""Parquet folders, Delta tables and queries, each against the real thing."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import polars as pl
import psycopg
import pytest
from deltalake import DeltaTable

from cuedrop import CuedropError, read_table
from cuedrop.tables import ReadOptions, source_name
from cuedrop.tables.files.database import DatabaseSource
from cuedrop.tables.reading import read_batches
from tests.programs import installed

PASSWORD = "hunter@two/2%x"
EVERY_LOAN = "SELECT * FROM loans ORDER BY id"
LOANS = pl.DataFrame(
    {
        "id": range(1, 41),
        "pay": [None if n == 3 else 1000.5 + 37 * (n * 7 % 40) for n in range(40)],
        "zip": ["01234"] * 20 + ["99999"] * 20,
        "repaid": ["yes" if n * 7 % 40 > 15 else "no" for n in range(40)],
    }
)


def test_a_folder_is_read_with_its_partitions_whatever_its_files_are_called(tmp_path):
    folder = tmp_path / "year=2024" / "loans [new]"
    for name, rows in [("zip=01234/part-0", LOANS[:20]), ("zip=99999/b.parquet", LOANS[20:])]:
        (folder / name).parent.mkdir(parents=True)
        rows.drop("zip").write_parquet(folder / name)
    (folder / "_temporary").mkdir()
    LOANS.write_parquet(folder / "_temporary" / "half.parquet")
    (folder / "README").write_text("Loans by postcode")
    table = read_table(folder, kinds={"zip": "category"})
    assert table.to_polars().equals(LOANS.select("id", "pay", "repaid", "zip"))
    assert sum(map(len, read_batches(folder, like=table.specs))) == 40


def test_a_folders_files_may_differ_in_columns_and_types(tmp_path):
    pl.DataFrame({"x": [1, 2]}).write_parquet(tmp_path / "a.parquet")
    pl.DataFrame({"y": ["new"], "x": [2.5]}).write_parquet(tmp_path / "b.parquet")
    assert read_table(tmp_path).to_polars().rows() == [(1, None), (2, None), (2.5, "new")]
    (tmp_path / "c.parquet").write_bytes(b"PAR1")
    with pytest.raises(CuedropError, match=r"c\.parquet is empty, damaged"):
        read_table(tmp_path)


def test_a_delta_tables_deleted_rows_are_not_read(tmp_path):
    LOANS.write_delta(tmp_path, delta_write_options={"partition_by": ["zip"]})
    DeltaTable(tmp_path).delete("id > 7")
    assert sorted(read_table(tmp_path)["id"].numbers) == [1, 2, 3, 4, 5, 6, 7]
    with pytest.raises(CuedropError, match="Name that table's own folder"):
        read_table(tmp_path / "zip=01234")
    next(tmp_path.glob("_delta_log/*1.json")).write_text("{ cut")
    with pytest.raises(CuedropError, match="not a Delta table"):
        read_table(tmp_path)


def test_a_missing_driver_names_its_extra(tmp_path, monkeypatch):
    (tmp_path / "_delta_log").mkdir()
    for module, extra, source in [
        ("deltalake", "delta", tmp_path),
        ("psycopg", "postgresql", f"postgresql:///loans?host={tmp_path}"),
    ]:
        monkeypatch.setitem(sys.modules, module, None)
        with pytest.raises(CuedropError, match=rf"pip install 'cuedrop\[{extra}\]'"):
            read_table(source, query=EVERY_LOAN if extra == "postgresql" else None)


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "bank.db")) as connection, connection:
        connection.execute("CREATE TABLE loans (id, pay, zip, repaid)")
        connection.executemany("INSERT INTO loans VALUES (?, ?, ?, ?)", LOANS.rows())
    return tmp_path / "bank.db"


@pytest.fixture(scope="module")
def postgresql():
    """The address, with its password, of a server that lives as long as these tests."""
    initdb = installed("initdb")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory() as home:

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=home, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(home, "password").write_text(PASSWORD)
        if user:
            shutil.chown(home, user)
        run("initdb", "-U", "ann", "--pwfile=password", "--auth=scram-sha-256", "-N", "-E", "UTF8")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {home} -F")
        try:
            address = f"postgresql://ann:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"
            with psycopg.connect(address) as connection:
                connection.execute("CREATE TABLE loans (id int, pay float, zip text, repaid text)")
                connection.execute(f"CREATE USER \"bo@corp.invalid\" PASSWORD '{PASSWORD}'")
                insert = "INSERT INTO loans VALUES (%s, %s, %s, %s)"
                connection.cursor().executemany(insert, LOANS.rows())
            yield address
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.getfixturevalue(request.param)


def test_a_query_gives_its_rows_whole_or_in_batches(database, monkeypatch):
    monkeypatch.setattr("cuedrop.tables.files.database._BATCH_ROWS", 3)
    table = read_table(database, query=f"{EVERY_LOAN};")
    assert table.to_polars().equals(LOANS)
    query = "SELECT * FROM loans WHERE repaid LIKE 'y%'"
    batches = list(read_batches(database, table.specs, ReadOptions(query=query)))
    assert [len(batch) for batch in batches] == [3] * 8


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (None, "is a database.*--query"),
        ("SELECT * FROM lones", "failed.*lones"),
        ("SELECT * FROM loans WHERE id < 0", "gave no rows"),
        ("SELECT id, id FROM loans", "name of their own"),
        ("DELETE FROM loans RETURNING id", "failed"),
        ("SELECT 1; COMMIT; DELETE FROM loans", "failed"),
    ],
)
def test_a_bad_query_is_explained_and_changes_nothing(database, query, words):
    with pytest.raises(CuedropError, match=words):
        read_table(database, query=query)
    assert len(read_table(database, query=EVERY_LOAN)) == 40


@pytest.mark.parametrize("query", ["VACUUM INTO 'new.db'", "ATTACH 'new.db' AS other"])
def test_a_sqlite_query_makes_no_file(sqlite, monkeypatch, query):
    monkeypatch.chdir(sqlite.parent)
    with pytest.raises(CuedropError, match="can only read"):
        read_table(sqlite, query=query)
    assert list(sqlite.parent.iterdir()) == [sqlite]


def test_sqlite_by_address_and_with_mixed_cells(sqlite, monkeypatch):
    monkeypatch.chdir(sqlite.parent)
    query = "SELECT 1 AS x UNION ALL SELECT '' UNION ALL SELECT 2.5"
    for address in (
        "sqlite:bank.db",
        "sqlite:///bank.db",
        *(f"sqlite:{s}{sqlite}" for s in ("//", "///")),
    ):
        assert read_table(address, query=query).to_polars()["x"].to_list() == [1, None, 2.5]
    with pytest.raises(CuedropError, match=r"Cannot read absent\.db"):
        read_table("sqlite:///absent.db", query=query)
    with pytest.raises(CuedropError, match="not a database"):
        read_table("sample:german-credit", query=query)


def test_a_sqlite_file_is_not_taken_for_a_project(sqlite, cli):
    flags = ["--query", EVERY_LOAN, "--label", "repaid", "--out", sqlite]
    assert "never overwritten" in cli("audit", sqlite, *flags).err
    assert len(json.loads(cli("audit", sqlite, *flags[:4], "--json").out)) == 1


def test_postgresqls_own_types(postgresql):
    query = """SELECT n * 1.125::numeric AS amount, n = 1 AS flag, date '2024-01-30' + n AS seen,
        n * interval '1 minute' AS took, md5(n::text)::uuid AS key, to_jsonb(n) AS extra,
        ARRAY[n] AS list FROM generate_series(1, 2) AS n"""
    assert read_table(postgresql, query=query).to_polars().row(0) == (
        *(1.125, True, date(2024, 1, 31), 60),
        *("c4ca4238-a0b9-2382-0dcc-509a6f75849b", 1, "[1]"),
    )


def test_the_servers_styles_change_no_value(postgresql):
    styles = "-c DateStyle=SQL,DMY -c IntervalStyle=iso_8601 -c extra_float_digits=-10"
    query = """SELECT date '03/02/2024' + n AS day, n * interval '1 hour' AS took,
        (timestamptz '2024-02-03 12:00+00' + n * interval '1 day') AS seen,
        n * 1.23456789::float AS rate FROM generate_series(1, 2) AS n"""
    table = read_table(f"{postgresql}?options={quote(f'{styles} -c TimeZone=UTC')}", query=query)
    day, took, _, rate = table.to_polars().row(0)
    assert (day, took, rate) == (date(2024, 2, 4), 3600, 1.23456789)
    assert table["seen"].text(0).startswith("2024-02-04 12:00")


@pytest.mark.parametrize("value", ["date 'infinity'", "timestamptz '-infinity'"])
def test_an_endless_date_is_named_with_a_mend_that_works(postgresql, value):
    rows = f"(VALUES (1, {value}), (2, '2024-01-05')) AS loans (id, closed)"
    with pytest.raises(CuedropError, match=r"date or time .*infinity.*NULLIF"):
        read_table(postgresql, query=f"SELECT * FROM {rows}")
    mended = read_table(
        postgresql, query=f"SELECT id, NULLIF(closed, {value}) AS closed FROM {rows}"
    )
    assert mended["closed"].written().is_null().to_list() == [True, False]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("1.500, -2.25, 'NaN', NULL", [Decimal("1.5"), Decimal("-2.25"), None, None]),
        ("12345678901234567890.12, 1", [Decimal("12345678901234567890.12"), 1]),
        ("NULL", [None]),
        ("1.500, 1e-50", [1.5, 1e-50]),
        ("1e30, 0.5000000000000", [1e30, 0.5]),
        ("1e40 + 1", [str(10**40 + 1)]),
    ],
)
def test_numeric_is_handed_on_as_a_number(postgresql, monkeypatch, values, expected):
    monkeypatch.setattr("cuedrop.tables.files.database.simplified_frame", lambda cells: cells)
    source = DatabaseSource(postgresql, f"SELECT unnest(ARRAY[{values}]::numeric[]) AS x")
    assert [batch.cells["x"].to_list() for batch in source.batches()] == [expected]


@pytest.mark.parametrize("database", ["/postgres?", "?dbname=postgres&"])
def test_a_users_name_may_be_an_email_address(postgresql, monkeypatch, database):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    server = postgresql.rpartition("@")[2].partition("/")[0]
    address = f"postgresql://{server}{database}user=bo@corp.invalid"
    assert source_name(address) == address.partition("?")[0]
    assert read_table(address, query="SELECT current_user AS x")["x"].text(0) == "bo@corp.invalid"


@pytest.mark.parametrize(
    "spelling",
    [
        "postgresql://ann:hunter@{place}",
        "postgresql://ann:hunter@hunter@{place}",
        "postgresql://ann:hunter/hunter@{place}",
        "postgresql://ann@corp:hunter@{place}",
        "postgresql:/ann:hunter@{place}",
        "postgresql://ann:hunter%zz@{place}",
        "postgresql://{place}?user=ann&password=hunter@hunter",
        "postgresql://{place}?user=ann&password=x&hunter",
        "postgres+psycopg://ann:hunter?hunter@{place}",
        "mysql://ann:hunter@{place}",
        "dbname={place} password=hunter",
    ],
)
def test_no_error_shows_a_password(postgresql, spelling):
    place = postgresql.rpartition("@")[2]
    with pytest.raises(CuedropError, match=place) as refusal:
        read_table(spelling.format(place=place), query=EVERY_LOAN)
    assert "hunter" not in "".join(traceback.format_exception(refusal.value))


def test_the_commands_neither_print_nor_store_a_password(postgresql, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    address = f"{postgresql}?password={quote(PASSWORD, safe='')}"
    runs = [
        cli(command, address, "--query", EVERY_LOAN, *flags.split())
        for command, flags in [
            ("inspect", "--json"),
            ("audit", "--label repaid --out audit.html"),
            ("simulate", "--repeats 2 --queries 4 --workers 1 --hiding none"),
        ]
    ]
    assert [run.code for run in runs] == [0, 0, 0]
    (tmp_path / "postgres.cuedrop").touch()
    runs.append(cli("label", address, "--query", EVERY_LOAN, "--classes", "no,yes"))
    assert "postgres.cuedrop already exists" in runs[-1].err
    runs.append(cli("add", address, "loans.cuedrop"))  # in the wrong order
    assert json.loads(runs[0].out)["source"]["file"] == source_name(postgresql)
    assert not any("hunter" in run.out + run.err for run in runs)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert written
    assert not any(b"hunter" in path.read_bytes() + bytes(path.name, "utf-8") for path in written)
