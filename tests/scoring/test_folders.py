"""Folders whose files differ, through `predict`."""

from datetime import date

import polars as pl
import pytest

from cuedrop import CuedropError, read_table
from cuedrop.scoring import predict_file

pytestmark = pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")


@pytest.mark.parametrize("name", ["scored", "scored.parquet"])
def test_copied_columns_keep_their_values_and_their_place(project, loans, tmp_path, name):
    rows, day = pl.DataFrame(loans)[:2], date(2024, 1, 5)
    first = rows[:1].with_columns(key=2**53 + 1, closed=day, due=day)
    second = rows[1:].with_columns(key=5.0, closed=pl.lit(None, pl.Float64), due=30, prediction=9)
    first.write_parquet(tmp_path / "parts" / "0.parquet", mkdir=True)
    second.rename({"age": "AGE"}).write_parquet(tmp_path / "parts" / "1.parquet")
    predict_file(project.model, tmp_path / "parts", tmp_path / name)
    scored = pl.read_parquet(tmp_path / name)
    assert scored.select("key", "closed", "due", "prediction").rows() == [
        (2**53 + 1, day, "2024-01-05", None),
        (5, None, "30", 9),
    ]
    assert scored.select(*loans).equals(rows)
    assert list(scored["prediction_2"]) == list(project.predict(rows))


def test_a_file_that_stands_for_gigabytes_is_refused(project, loans, tmp_path):
    rows = pl.DataFrame(loans)[[0] * 30_000]
    rows = rows.with_columns(note=pl.lit("x" * 100_000).cast(pl.Categorical))
    rows.write_parquet(tmp_path / "parts" / "0.parquet", mkdir=True)
    with pytest.raises(CuedropError, match=r"0\.parquet unpacks to more"):
        predict_file(project.model, tmp_path / "parts", tmp_path / "scored.csv")


@pytest.mark.parametrize("keys", [None, ["home"]])
def test_column_mapping_is_named_as_the_cause(project, loans, tmp_path, keys):
    options = {"partition_by": keys, "configuration": {"delta.columnMapping.mode": "name"}}
    pl.DataFrame(loans).write_delta(table := tmp_path / "delta", delta_write_options=options)
    words = r"uses a feature of Delta .*column mapping.* Export its current rows"
    with pytest.raises(CuedropError, match=words):
        read_table(table)
    with pytest.raises(CuedropError, match=words):
        predict_file(project.model, table, tmp_path / "scored")
