from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from cuedrop import CuedropError, Project
from cuedrop.projects import DoneError
from cuedrop.tables import write_table


@pytest.fixture
def rows(loans):
    return pl.DataFrame(loans)


def first(rows, count):
    return rows[:count].to_dict(as_series=False)


@pytest.mark.parametrize("id_column", ["ref", None])
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_file_that_overlaps_adds_only_its_new_rows_once(
    start, rows, cli, tmp_path, id_column, suffix
):
    project, path = start(data=first(rows, 200), id_column=id_column), tmp_path / f"new.{suffix}"
    write_table(rows[150:].select(reversed(rows.columns)), path)
    said = [cli("add", project.path, path).out for _ in range(2)]
    assert said == [
        "New rows: 100. Already in the project: 50.\n",
        "New rows: 0. Already in the project: 150.\n",
    ]
    assert project.table.to_polars().equals(rows)


def test_an_open_project_goes_on_with_rows_that_another_added(start, rows, label):
    project = start(data=first(rows, 20), id_column="ref")
    label(project, 20)
    with pytest.raises(DoneError):
        project.ask(annotator="ann")
    with Project.open(project.path) as other:
        other.add_rows(rows[20:25])
    assert sorted(card.row for card in label(project, 5)) == [20, 21, 22, 23, 24]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda new: new.drop("debt"), "'debt' is missing"),
        (lambda new: new.drop("ref"), "'ref' is missing"),
        (lambda new: pl.concat([new, new[-1:]]), "'00204' is repeated"),
        (lambda new: new.with_columns(pl.col("ref").replace("00204", None)), "have no ref"),
        (lambda new: new.with_columns(pl.col("age") + 1), "has ref '00195', and its age is"),
        (lambda new: new.with_columns(home=pl.lit("boat")), "and its home is"),
    ],
)
def test_a_bad_file_adds_nothing(start, rows, spoil, message):
    project = start(data=first(rows, 200), id_column="ref")
    with pytest.raises(CuedropError, match=message):
        project.add_rows(spoil(rows[195:205]))
    assert len(project.table) == 200


def test_ids_that_lost_their_zeros_are_the_same_rows(start, rows):
    project = start(id_column="ref")
    assert project.add_rows(rows.with_columns(pl.col("ref").cast(int))).added == 0


def test_two_who_add_at_once_add_each_row_once(start, rows):
    project = start(data=first(rows, 100), id_column="ref")

    def add(part):
        with Project.open(project.path) as own:
            return own.add_rows(part).added

    with ThreadPoolExecutor(3) as threads:
        assert sum(threads.map(add, [rows[100:250], rows[150:], rows[100:]])) == 200
    assert sorted(project.table["ref"].written()) == rows["ref"].to_list()


def test_without_ids_cases_that_look_alike_are_asked_about_but_a_batch_is_known_again(start):
    began = {"size": ["S", "M", "L", "S"] * 5, "age": [1, 2] * 10}
    week = {"size": ["S", "M", "S"], "age": [1, 2, 1]}
    project = start(data=began)
    with pytest.raises(CuedropError, match=r"3 of the 3 lines have the values .* --alike new"):
        project.add_rows(week)
    assert project.add_rows(week, alike="same").added == 0
    assert project.add_rows(week, alike="new").added == 3
    assert project.add_rows(week, alike="new").added == 0
    assert project.add_rows({name: cells[::-1] for name, cells in week.items()}).added == 0
    so_far = {"size": [*began["size"], *week["size"], "L"], "age": [*began["age"], *week["age"], 2]}
    assert (project.add_rows(so_far).added, len(project.table)) == (1, 24)


def test_a_new_level_is_pointed_out_and_learned(start, rows):
    project = start(data=first(rows, 200), id_column="ref")
    boats = rows[200:].with_columns(home=pl.lit("boat"))
    with pytest.warns(UserWarning, match="'home'") as caught:
        project.add_rows(boats)
    assert any("no earlier row has: 'boat'" in str(warning.message) for warning in caught)
    said = ["approve"] * 200 + ["decline"] * 100
    project.import_answers({"ref": rows["ref"], "said": said}, label="said")
    assert set(project.predict(rows[:50].with_columns(home=pl.lit("boat")))) == {"decline"}


def test_the_truth_column_may_be_missing_or_bring_outcomes(start, rows, truth):
    rows = rows.with_columns(repaid=pl.Series(truth))
    began = first(rows, 100) | {"repaid": truth[:10] + [None] * 90}
    project = start(data=began, id_column="ref", truth_column="repaid", holdout=0)
    assert project.add_rows(rows[100:200].drop("repaid")).outcomes == 0
    result = project.add_rows(rows[190:220])
    assert (result.added, result.outcomes, project.summary().taught) == (20, 30, 40)

    other = {"approve": "decline", "decline": "approve"}[truth[200]]
    project.add_outcomes({"ref": ["00200"], "repaid": [other]}, label="repaid")
    with pytest.warns(UserWarning, match="another outcome for 1 of the known rows, and keeps it"):
        project.add_rows(rows[190:220])


def test_blank_or_repeated_ids_are_pointed_out_at_the_start(start):
    data = {"ref": ["a", "b", "a", None, "c"], "x": [3, 1, 4, 1, 5]}
    with pytest.warns(UserWarning, match="3 rows have a blank or repeated ref"):
        start(data=data, id_column="ref")


@pytest.mark.parametrize(
    ("ids", "respell"),
    [
        ([str(5001 + n) for n in range(30)], lambda ref: f"{int(ref):,}"),
        ([str(5001 + n) for n in range(30)], lambda ref: f"{ref}.00"),
        ([f"LN {n}" for n in range(30)], lambda ref: ref.lower().replace(" ", "\u00a0")),
        ([f"{n:05}" for n in range(30)], lambda ref: f'="{ref}"'),
    ],
)
def test_respelled_ids_are_the_same_rows(start, rows, ids, respell):
    began = rows[:30].with_columns(ref=pl.Series(ids))
    project = start(data=first(began, 30), id_column="ref")
    again = project.add_rows(began.with_columns(ref=pl.Series(map(respell, ids))))
    assert (again.added, again.known) == (0, 30)


@pytest.mark.parametrize("columns", [["income", "debt"], ["home"]])
def test_ids_that_lost_digits_are_refused_however_little_the_values_tell(start, rows, columns):
    ids = [310_000_000_007 + n * 10**7 for n in range(30)]
    began = rows[:30].select(*columns, ref=pl.Series(map(str, ids)))
    project = start(data=first(began, 30), id_column="ref")
    rounded = began.with_columns(ref=pl.Series([f"{one:.5E}" for one in ids]))
    with pytest.raises(CuedropError, match=r"ref '3.10000E\+11' is like '310000000007'"):
        project.add_rows(rounded)
    assert project.add_rows(rounded, alike="same").added == 0


def test_new_ids_with_common_values_or_another_case_are_new_rows(start, rows):
    began = {"ref": [f"a{n}" for n in range(30)], "home": rows["home"][:30].to_list()}
    project = start(data=began, id_column="ref")
    assert project.add_rows({"ref": ["a30", "a31"], "home": ["own", "rent"]}).added == 2
    named = rows.with_columns(ref=pl.format("a{}", pl.int_range(300) % 200))
    project = start("cased", data=first(named, 200), id_column="ref")
    assert project.add_rows(named[200:].with_columns(pl.col("ref").str.to_uppercase())).added == 100


def test_a_file_needs_no_excluded_column_but_does_need_a_protected_one(start, rows):
    project = start(data=first(rows, 200), id_column="ref", exclude=["debt"], protected=["age"])
    with pytest.raises(CuedropError, match="'age' is missing"):
        project.add_rows(rows[190:].drop("age"))
    added = project.add_rows(rows[190:].drop("debt"))
    assert (added.added, added.known, added.warnings) == (100, 10, ())
    assert project.table["debt"].value(250) is None
