import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError

pytestmark = pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")


def outcomes_of(project):
    with project.workspace.store.reading() as history:
        return history.outcomes.known()


@pytest.fixture
def told(loans, truth):
    return pl.DataFrame(loans | {"y": truth})


@pytest.mark.parametrize("shared", [[], ["home"]])
def test_order_alone_is_never_trusted_unless_asked_for(start, told, truth, shared):
    told = told.sort("home", maintain_order=True)
    project = start(data=told.drop("y").to_dict(as_series=False), id_column="ref")
    with pytest.raises(CuedropError, match="--match order"):
        project.add_outcomes(told.select(*shared, "y"), label="y")
    with pytest.raises(CuedropError, match="'loan' holds the ids, rename it to 'ref'"):
        project.add_outcomes(told.select(*shared, "y", loan="ref").sort("y"), label="y")
    with pytest.raises(CuedropError, match="a line for each of the 300 rows, but it has 5"):
        project.add_outcomes(told[:5].select("y"), label="y", match="order")
    project.add_outcomes(told.select(*shared, "y"), label="y", match="order")
    assert outcomes_of(project) == dict(enumerate(told["y"]))


def test_an_order_that_the_values_contradict_is_refused_even_if_asked_for(start, told):
    with pytest.raises(CuedropError, match="another order"):
        start().add_outcomes(told.select("home", "y").reverse(), label="y", match="order")


def test_an_id_is_checked_against_the_lines_other_values(start, told, truth):
    project = start(id_column="ref")
    with pytest.raises(CuedropError, match=r"The line for ref '00299' has income .* --match id"):
        project.add_outcomes(told.with_columns(pl.col("ref").reverse()), label="y")
    later = told.select("ref", "y", pl.col("debt") / 2)
    with pytest.raises(CuedropError, match="--match id"):
        project.add_outcomes(later, label="y")
    project.add_outcomes(later, label="y", match="id")
    assert outcomes_of(project) == dict(enumerate(truth))


def test_ids_that_only_zeros_tell_apart_are_not_guessed_once_zeros_are_lost(start):
    project = start(data={"ref": ["7", "007", "008"], "x": [1, 2, 3]}, id_column="ref")
    with pytest.raises(CuedropError, match="several rows with ref '7'"):
        project.add_outcomes({"ref": [7, 8], "y": ["approve"] * 2}, label="y")
    project.add_outcomes({"ref": ["7", "008"], "y": ["approve"] * 2}, label="y")
    assert set(outcomes_of(project)) == {0, 2}


def test_an_exports_row_numbers_settle_repeated_ids(start):
    project = start(data={"ref": ["a", "a", "b"], "x": [1, 1, 3]}, id_column="ref")
    project.add_outcomes({"row": [1], "ref": ["a"], "y": ["approve"]}, label="y")
    assert outcomes_of(project) == {1: "approve"}


IDS = [lambda n: f"{n:06}", lambda n: f"Ln-{n}", lambda n: str(10**11 + 7919 * n**2)]
RESPELLINGS = [
    str,
    str.upper,
    lambda ref: f" {ref} ",
    lambda ref: f"{int(ref):,}" if ref.isdigit() else ref.lower(),
    lambda ref: f"{int(ref):.5E}" if ref.isdigit() else f"'{ref}",
]


@pytest.mark.parametrize("seed", range(24))
def test_a_projects_own_rows_and_outcomes_never_come_back_wrong_or_doubled(start, tmp_path, seed):
    rng, count = np.random.default_rng(seed), 60
    columns = {
        "ref": [IDS[seed % 3](1001 + n) for n in range(count)],
        "home": rng.choice(["own", "rent", "other"], count).tolist(),
        "age": rng.integers(20, 30, count).tolist(),
    }
    if is_telling := seed % 2:
        columns |= {name: rng.uniform(10, 90, count).round(2).tolist() for name in ("pay", "debt")}
    if not (has_ids := seed % 4 < 3):
        del columns["ref"]
    truth = rng.choice(["approve", "decline"], count).tolist()
    project = start(data=columns, id_column="ref" if has_ids else None)
    table, path, taken = pl.DataFrame(columns | {"y": truth}), tmp_path / "back.csv", 0
    for _ in range(6):
        back = table.sample(int(rng.choice([1, 25, count])), seed=int(rng.integers(99)))
        back = back.sort(rng.choice(back.columns)).with_columns(pl.col("home").str.to_uppercase())
        if has_ids:
            respell = RESPELLINGS[rng.integers(len(RESPELLINGS))]
            back = back.with_columns(ref=pl.Series(map(respell, back["ref"])))
        some = back.drop(name for name in columns if rng.random() < 0.3)
        for lines, add in [
            (back.drop("y"), project.add_rows),
            (some, lambda file: project.add_outcomes(file, label="y")),
        ] * 2:
            lines.write_csv(path)
            try:
                add(path)
                taken += 1
            except CuedropError:
                pass
            assert len(project.table) == count
            assert all(truth[row] == one for row, one in outcomes_of(project).items())
    assert taken >= (12 if is_telling else 2)


def test_an_unknown_id_is_not_given_to_the_row_that_has_its_values(start, told):
    with pytest.raises(CuedropError, match="no row with ref '55555'"):
        start(id_column="ref").add_outcomes(told[:1].with_columns(ref=pl.lit("55555")), label="y")


def test_a_birthday_or_rounding_makes_no_other_row(start, told, truth):
    project, older = start(id_column="ref"), pl.col("age") + (pl.col("ref") == "00007")
    project.add_outcomes(told[:50].select("ref", older, "home", "y"), label="y")
    project.add_outcomes(told.select("ref", (pl.col("income") + 0.5).floor(), "y"), label="y")
    assert outcomes_of(project) == dict(enumerate(truth))


@pytest.mark.parametrize("dtype", [pl.Float32, pl.Float64])
@pytest.mark.parametrize("decimals", [None, 9, 3])
def test_without_ids_rounded_rows_are_not_doubled(start, tmp_path, dtype, decimals):
    table = pl.DataFrame(np.random.default_rng(0).normal(size=(2000, 3))).cast(dtype)
    project = start(data=table.with_columns(day=pl.lit("Mon")).to_dict(), exclude=["day"])
    table.with_columns(day=pl.lit("Tue")).write_csv(tmp_path / "a.csv", float_precision=decimals)
    assert project.add_rows(tmp_path / "a.csv").added == 0


def test_without_an_id_column_renumbered_rows_are_asked_about(start, told):
    with pytest.raises(CuedropError, match="300 lines differ from known rows only in ids"):
        start().add_rows(told.drop("y").with_columns(pl.format("9{}", "ref")))
