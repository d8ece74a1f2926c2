"""`simulate --top`."""

import json

import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError, simulate

# The test part has 9 rows to hire and 21 to reject, and `x` tells them apart.
TABLE = {"x": [*range(30), *range(100, 170)], "y": ["hire"] * 30 + ["reject"] * 70}
QUICK = {"annotators": "truth", "hiding": "none", "repeats": 2, "queries": 10, "workers": 1}


@pytest.mark.parametrize(
    ("positive", "expected"), [(None, ("hire", 75, 30)), ("reject", ("reject", 100, 70))]
)
def test_a_perfect_ranking_fills_the_top_as_far_as_the_class_goes(positive, expected, tmp_path):
    options = QUICK | {"top": 12, "positive": positive, "checkpoint": tmp_path / "runs.sqlite"}
    for reused in (0, 4):
        score = (results := simulate(TABLE, **options)).score("entropy")
        found = score.top_class, score.top.precision.value, score.top.base_rate
        assert (found, results.reused) == (pytest.approx(expected), reused)


def test_top_only_adds_columns():
    plain, with_top = (simulate(TABLE, top=top, **QUICK).to_polars() for top in (None, np.int64(5)))
    assert with_top.select(pl.exclude("^top_.*$")).equals(plain)


def test_a_top_as_long_as_the_test_is_refused():
    with pytest.raises(CuedropError, match="tested on 30 rows"):
        simulate(TABLE, top=30, **QUICK)


def test_the_command_prints_and_writes_it(cli, tmp_path):
    pl.DataFrame(TABLE).write_csv(data := tmp_path / "staff.csv")
    flags = "--annotator truth --hiding none --repeats 2 --queries 10 --workers 1 --top 12"
    assert "“hire” in the top 12" in cli("simulate", data, *flags.split(), "--out", tmp_path).out
    summary = pl.read_csv(tmp_path / "summary.csv")
    assert set(summary.select("top_k", "top_precision", "top_base_rate").rows()) == {(12, 75, 30)}
    assert json.loads((tmp_path / "summary.json").read_text())["settings"]["top"] == 12
    assert "75.0 (75.0 to 75.0)" in (tmp_path / "report.html").read_text("utf-8")
