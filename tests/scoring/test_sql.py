"""The query against `predict`, on real databases."""

import sqlite3
import unicodedata
from contextlib import closing
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import psycopg
import pytest
import sqlglot

from cuedrop import CuedropError, Learner, Table, load_model
from cuedrop.learning import model_specs
from cuedrop.scoring import predictions_frame, save_model, with_costs
from cuedrop.scoring.model_files import model_bytes
from cuedrop.scoring.sql.dialects import DIALECTS
from cuedrop.tables import conform
from tests.tables import test_sources

pytestmark = pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")

postgresql = test_sources.postgresql
REFUSALS = (sqlite3.Error, duckdb.Error, psycopg.Error)
TYPES = {
    pl.String: "text",
    pl.Float64: "double precision",
    pl.Int64: "bigint",
    pl.Boolean: "boolean",
    pl.Date: "date",
    pl.Datetime: "timestamp",
}
ROWS = 400


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def engine(request):
    return request.param


@pytest.fixture(params=["portable", "named"])
def scored(request, engine, tmp_path):
    """Runs a model's file on a frame's rows."""

    def connect():
        if engine == "postgres":
            return psycopg.connect(request.getfixturevalue("postgresql"))
        return sqlite3.connect(":memory:") if engine == "sqlite" else duckdb.connect()

    def run(model, rows):
        save_model(model, tmp_path / "model.sql", engine if request.param == "named" else None)
        columns = [
            f'"{name.replace(chr(34), chr(34) * 2)}" {TYPES[kind.base_type()]}'
            for name, kind in rows.schema.items()
        ]
        marks = ", ".join(["%s" if engine == "postgres" else "?"] * rows.width)
        if engine == "sqlite":
            rows = rows.with_columns(pl.selectors.temporal().cast(pl.String))
        with closing(connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(f"CREATE TEMPORARY TABLE cases ({', '.join(columns)})")
            cursor.executemany(f"INSERT INTO cases VALUES ({marks})", rows.rows())
            cursor.execute((tmp_path / "model.sql").read_text("utf-8"))
            names = [column[0] for column in cursor.description]
            return dict(zip(names, map(list, zip(*cursor.fetchall(), strict=True)), strict=True))

    return run


def assert_agrees(scored, model, rows):
    rows = rows.with_columns(line=pl.int_range(len(rows)))
    expected, found = predictions_frame(rows, rows, model), scored(model, rows)
    assert list(found) == expected.columns
    for name in expected.columns[rows.width - 1 :]:
        wanted = expected[name].to_list()
        assert found[name] == (pytest.approx(wanted, abs=1e-5) if "probab" in name else wanted)


def taught(table, risk, classes=("no", "yes"), **settings):
    learner = Learner(table, classes, **settings)
    noisy = risk + np.random.default_rng(1).normal(0, np.std(risk) / 3, len(risk))
    codes = noisy.argsort().argsort() * len(classes) // len(risk)
    learner.teach(range(len(risk)), [classes[code] for code in codes])
    return learner.model


@cache
def by_one_column(cells, kind, name="cell", classes=("no", "yes"), gaps=()):
    """Each of the cells, and a gap, gets points of its own."""
    places = np.arange(max(ROWS, 6 * len(cells))) % (len(cells) + 1)
    column = [[*cells, None][place] for place in places]
    table = Table({name: column}, kinds={name: kind})
    table = conform(table, [spec.with_gaps(gaps) for spec in table.specs])[0]
    return taught(table, np.sin(1.0 + 2 * places), classes)


def patients(count, seed):
    rng = np.random.default_rng(seed)
    signs = ["cough", "rash", "high fever", "ache"]
    table = pl.DataFrame(
        {
            "pulse": rng.integers(40, 160, count),
            "balance": rng.normal(-50, 900, count),
            "ward": rng.choice(["north", "south", "east"], count),
            "grade": rng.choice(["low", "mid", "high"], count),
            "smokes": rng.random(count) < 0.4,
            "signs": ["; ".join(rng.choice(signs, 2, False)) for _ in range(count)],
            "born": [date(1890, 1, 1) + timedelta(int(n)) for n in rng.integers(0, 50_000, count)],
            "seen": [
                datetime(2024, 2, 28) + timedelta(seconds=int(n))
                for n in rng.integers(0, 250_000, count)
            ],
        }
    )
    ranks = table.select((pl.all().rank() / count).cast(pl.Float64)).to_numpy()
    gapped = [one.scatter(range(n, count, 17), None) for n, one in enumerate(table.clone())]
    return pl.DataFrame(gapped), ranks.sum(axis=1)


@cache
def clinic(classes=("well", "ill"), **settings):
    table, risk = patients(ROWS, 0)
    kinds = {"grade": ["low", "mid", "high"], "signs": "list"}
    return taught(Table(table, kinds=kinds), risk, classes, **settings)


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (("well", "ill"), {}),
        ((True, False), {"model": "logistic"}),
        (("low", "mid", "high"), {"ordered": True}),
        ((30, 1, 2), {}),
        (("c", "a", "b"), {"model": "logistic", "ordered": True}),
    ],
)
def test_every_kind_of_column_and_of_class_agrees_with_costs(scored, classes, settings):
    rows = patients(60, 1)[0]
    changes = {"ward": "roof", "grade": "odd", "signs": "hiccups", "pulse": 900}
    rows = rows.with_columns(rows[name].scatter([20], new) for name, new in changes.items())
    assert_agrees(scored, with_costs(clinic(classes, **settings), {str(classes[1]): 3}), rows)


def test_a_table_of_nothing_but_text_agrees(scored):
    rows = patients(40, 2)[0].cast(pl.String).fill_null("")
    changes = {
        "pulse": [" 77 ", "NA", "-", "1.2e2", "+.5"],
        "born": ["n/a", "2000-02-29", "1900-03-01", "none", " 1969-12-31"],
        "seen": [
            "2024-02-29T07:05",
            "2024-03-01 23:59:59.5",
            "2024-02-29T12:00:01+02:00",
            "?",
            ".",
        ],
    }
    rows = rows.with_columns(rows[name].scatter(range(5), new) for name, new in changes.items())
    assert_agrees(scored, clinic(), rows)


def test_scores_too_large_for_exp_agree(scored):
    rows = patients(4, 1)[0].with_columns(balance=pl.Series([1e12, -1e12, 1e6, float("nan")]))
    assert_agrees(scored, clinic(("c", "a", "b"), model="logistic", ordered=True), rows)


SPELLINGS = {
    "levels": (
        ("New York", "Łódź", "Straße", "МОСКВА", "NA", "a\nb"),
        "category",
        [
            *[" new \t YORK\r\n", "new\xa0york", "ŁÓDŹ", unicodedata.normalize("NFD", "ŁÓDŹ")],
            *["STRASSE", "москва", "na", "N/A", "n/A", "NULL", "Null", "none", " ", "A B", "東京"],
        ],
    ),
    "numerals": (
        ("01234", "3", "2.5", "-7", "10"),
        "category",
        ["1234", "3.0", "3,00", "2.50", "-7.0", "10.0", "1", "100", "NA", "-", "--3", "3.5.1", "x"],
    ),
    "numerals as numbers": (("01234", "3", "2.5"), "category", [1234.0, 3.0, 2.5, 4.0, np.nan]),
    "answers": (("No", "Yes"), "category", ["TRUE", "f", "1", "0", " y", "missing"]),
    "answers as booleans": (("No", "Yes"), "category", [True, False]),
    "items": (
        ("C++; sql server", "Go, .NET.", "r; 100%", "a_b; c\\d", "Écoute; o'neil"),
        "list",
        [
            *['["go", "R"]', "['c++', 'SQL   Server']", "sql; server", "go...|net", "r\r\ngo"],
            *[
                "100 x",
                "axb",
                "A_B,C\\D",
                "ÉCOUTE",
                "e\u0301coute",
                "O'Neil.",
                "N/A",
                ";",
                "go; go",
            ],
        ],
    ),
    "words": (
        ("knows c++ well", "writes c# and c", "très Bien", "snake_case 42", "Привет мир"),
        "text",
        [
            *["C++, C#!", "c+ +", "c+++well", "#c", "(knows)\nwell…", "TRÈS—bien", "“writes”"],
            *["snakexcase", "snake_case-42", "ПРИВЕТ", "unknowns", "wellé", "?", "", "c\xa0and"],
        ],
    ),
}


@pytest.mark.parametrize(("cells", "kind", "later"), SPELLINGS.values(), ids=SPELLINGS)
def test_other_spellings_agree(scored, cells, kind, later):
    own = list(cells) if isinstance(later[0], str) else []
    assert_agrees(scored, by_one_column(cells, kind), pl.DataFrame({"cell": [*own, *later, None]}))


@pytest.mark.parametrize(
    ("cells", "kind", "later"),
    [
        (("1", "5", "9"), "number", ["-99.90", "999.0", "Unknown", "5", "99"]),
        (("a", "b"), "category", ["UNKNOWN ", "999.0", "a", "99"]),
        (("a; b", "c"), "list", ["Unknown", "999", "c", "99"]),
    ],
)
def test_the_users_own_codes_are_gaps(scored, cells, kind, later):
    model = by_one_column(cells, kind, gaps=("-99.9", "999", "unknown"))
    assert_agrees(scored, model, pl.DataFrame({"cell": later}))


def test_names_levels_and_classes_stay_text(scored):
    odd = ("it's", 'say "a"', "back\\", "100%s ?", "*/ -- ;", "two\nlines", "'); DROP TABLE cases")
    model = by_one_column(odd, "category", "a\"b' \\ %s */ `c`; --", odd[:6])
    assert_agrees(scored, model, pl.DataFrame({model_specs(model)[0].name: odd}))


@pytest.mark.parametrize(("kind", "count"), [("category", 2500), ("list", 2000)])
def test_thousands_of_levels_or_words_agree(scored, kind, count):
    cells = tuple(f"w{number}" for number in range(count))
    model = by_one_column(cells, kind)
    assert len((spec := model_specs(model)[0]).levels or spec.words) == count
    assert_agrees(scored, model, pl.DataFrame({"cell": [*cells[::199], "new", None]}))


@pytest.mark.parametrize("name", ["format-1.json", "format-2.json"])
def test_a_released_model_agrees(scored, name):
    model = load_model(Path(__file__).parent / "archive" / name)
    usual = {"number": [3.0, 70.0], "date": [date(2020, 1, 1), date(2024, 5, 6)]}
    columns = {
        spec.name: [*usual.get(spec.kind, [*spec.levels[:1], "new"]), None]
        for spec in model_specs(model)
    }
    assert_agrees(scored, model, pl.DataFrame(columns))


def test_a_struck_column_need_not_be_there(scored):
    model, rows = clinic(struck=("ward",)), patients(9, 1)[0]
    expected = predictions_frame(rows, rows, model)["probability_ill"].to_list()
    assert scored(model, rows.drop("ward"))["probability_ill"] == pytest.approx(expected, abs=1e-5)


def test_a_column_that_is_not_there_is_refused(scored):
    with pytest.raises(REFUSALS, match="ward"):
        scored(clinic(), patients(3, 1)[0].drop("ward"))


@pytest.mark.parametrize(
    ("name", "cell", "shown"),
    [
        ("pulse", "1,5", "1,5"),
        ("pulse", "$52", "52"),
        ("pulse", "inf", "pulse holds inf"),
        ("born", "31/01/2024", "born holds 31/01/2024, which is not a date"),
        ("born", "2024-13-01", "born holds 2024-13-01"),
        ("born", "2023-02-29", "born holds 2023-02-29"),
        ("seen", "2024-01-31 02:30 PM", "seen holds 2024-01-31 02:30 pm"),
        ("signs", "ｒash", "signs holds ｒ, a character"),
        ("signs", "rash" + "'" * 9, "too many quotes"),
    ],
)
def test_a_cell_that_the_query_cannot_read_stops_it(scored, name, cell, shown):
    rows = patients(1, 1)[0].with_columns(pl.lit(cell).alias(name))
    with pytest.raises(REFUSALS, match=shown):
        scored(clinic(), rows)


@pytest.mark.parametrize("dialect", sorted(set(DIALECTS) - {"portable"}))
def test_each_dialect_gives_one_select_with_the_classes_whole(dialect):
    classes = ("it's", "back\\", 'a "b"')
    text = model_bytes(clinic(classes), "model.sql", dialect).decode()
    (query,) = sqlglot.parse(text, dialect)
    assert query.key == "select"
    assert set(classes) <= {one.this for one in query.find_all(sqlglot.exp.Literal)}


@pytest.mark.parametrize(
    ("model", "name", "dialect", "message"),
    [
        (clinic, "m.sql", "duckbd", "Unknown SQL dialect 'duckbd'. Did you mean 'duckdb'"),
        (clinic, "m.json", "duckdb", "A dialect is for SQL"),
        (lambda: clinic(model="boosting"), "m.sql", None, "does not add up points"),
        (lambda: clinic(("a", "b" * 60)), "m.sql", "PostgreSQL", "shorter name"),
        (lambda: clinic(tuple(range(21)), model="logistic"), "m.sql", None, "holds 20 classes"),
        (lambda: by_one_column(("很好", "不行"), "text"), "m.sql", None, "cannot split"),
    ],
)
def test_what_cannot_be_a_query_is_refused(tmp_path, model, name, dialect, message):
    with pytest.raises(CuedropError, match=message):
        save_model(model(), tmp_path / name, dialect)
    assert not list(tmp_path.iterdir())


def test_a_query_cannot_be_loaded(tmp_path):
    save_model(clinic(), tmp_path / "model.sql")
    with pytest.raises(CuedropError, match=r"export it as \.json"):
        load_model(tmp_path / "model.sql")
