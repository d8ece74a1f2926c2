import warnings

import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError, Learner
from cuedrop.scoring import predict_file
from cuedrop.tables import Table, TableWarning, describe_shift


def warnings_of(function, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TableWarning)
        function(*arguments)
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    "change", [pl.col("income") / 100, pl.col("income") * 1000, pl.col("income") + 273]
)
def test_a_column_on_another_scale_is_named_once_wherever_it_comes_from(
    project, loans, tmp_path, monkeypatch, change
):
    monkeypatch.setattr("cuedrop.tables.files.parquet.parts._BATCH_CELLS", 200)
    rows, model = pl.DataFrame(loans).with_columns(change), project.model
    rows.write_csv(tmp_path / "new.csv")
    rows.write_parquet(tmp_path / "parts", partition_by="home")
    for call in [
        (model.predict, rows),
        (project.predict, rows.to_dict(as_series=False)),
        (predict_file, model, tmp_path / "new.csv", tmp_path / "out.csv"),
        (predict_file, model, tmp_path / "parts", tmp_path / "out.csv"),
    ]:
        (warning,) = warnings_of(*call)
        assert warning.startswith(
            f"The numbers in column 'income' average {rows['income'].mean():.4g}, far from"
        )


def test_one_odd_file_among_many_is_named(project, loans, tmp_path):
    for number, rows in enumerate(pl.DataFrame(loans).iter_slices(30)):
        scaled = rows.with_columns(pl.col("debt") / (100 if number == 4 else 1))
        scaled.write_parquet(tmp_path / "parts" / f"{number}.parquet", mkdir=True)
    (warning,) = warnings_of(predict_file, project.model, tmp_path / "parts", tmp_path / "out")
    assert "4.parquet: The numbers in column 'debt'" in warning


@pytest.mark.filterwarnings("ignore:The numbers in column")
def test_a_number_too_large_to_score_is_refused(project, tmp_path):
    rows = pl.DataFrame({"income": [50], "debt": [1e300], "age": [30], "home": ["own"]})
    rows.write_csv(tmp_path / "new.csv")
    with pytest.raises(CuedropError, match="'debt' has a number too large"):
        project.model.predict(rows)
    with pytest.raises(CuedropError, match="'debt' has a number too large"):
        predict_file(project.model, tmp_path / "new.csv", tmp_path / "out.csv")


def test_rows_like_the_training_rows_give_no_warning_however_few(loans):
    rare = [0] * 297 + [1, 5, 9000]
    learner = Learner(rows := pl.DataFrame({**loans, "claims": rare}), ["a", "b"])
    learner.teach([0, 1], ["a", "b"])
    for size in (1, 7, 300):
        for some in rows.iter_slices(size):
            assert not warnings_of(learner.predict, some)


@pytest.mark.parametrize("zeros", [0, 0.9])
@pytest.mark.parametrize("factor", [1 / 1000, 1, 1000])
def test_a_skewed_column_in_another_unit_is_named_when_scored_and_when_added(zeros, factor):
    rng = np.random.default_rng(0)
    old, new = (rng.lognormal(10, 1, n) * (rng.random(n) >= zeros) for n in (2000, 300))
    learner = Learner(table := Table({"pay": old}), ["a", "b"])
    learner.teach([0, 1], ["a", "b"])
    rows = {"pay": new * factor}
    scored, added = warnings_of(learner.predict, rows), describe_shift(table, rows)
    assert len(scored) == len(added) == (factor != 1)


def test_low_incomes_are_scored_without_a_warning_but_named_when_added():
    pay = np.random.default_rng(0).lognormal(10, 0.5, 2000)
    learner = Learner(table := Table({"pay": pay}), ["a", "b"])
    learner.teach([0, 1], ["a", "b"])
    rows = {"pay": np.sort(pay)[:500]}
    assert not warnings_of(learner.predict, rows)
    assert describe_shift(table, rows)
