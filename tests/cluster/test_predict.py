import os
import signal
import threading
import time

import numpy as np
import polars as pl
import pytest

from cuedrop import Learner, Project
from cuedrop.scoring import save_model

PARTS = 24


@pytest.fixture
def predict(tmp_path, cli):
    """Run `cuedrop predict` on a data set of many partitions."""
    rng = np.random.default_rng(0)
    rows = pl.DataFrame(rng.normal(size=(PARTS * 501, 7)))
    rows = rows.with_columns(region=pl.Series(rng.integers(PARTS, size=len(rows))))
    rows.write_parquet(tmp_path / "rows", partition_by="region")
    with Project.create(tmp_path / "a.cuedrop", rows[:200], ["no", "yes"]) as project:
        said = np.where(rows[:200, 0] > rows[:200, 1], "yes", "no")
        project.import_answers({"row": list(range(200)), "said": said.tolist()}, label="said")
    return lambda *flags: cli("predict", project.path, tmp_path / "rows", *flags)


@pytest.mark.parametrize("suffix", ["", ".parquet"])
def test_a_cluster_gives_the_very_same_predictions(predict, dask_cluster, tmp_path, suffix):
    here, there = tmp_path / f"here{suffix}", tmp_path / f"there{suffix}"
    assert predict("--out", here).code == 0
    assert predict("--out", there, "--scheduler", dask_cluster.scheduler_address).code == 0
    assert pl.read_parquet(there).equals(pl.read_parquet(here))
    assert len(pl.read_parquet(there)) == PARTS * 501


def test_a_cluster_gives_the_very_same_shortlist(predict, dask_cluster, tmp_path):
    here, there, flags = tmp_path / "here.csv", tmp_path / "there.csv", ["--top=40", "--reasons=2"]
    predict("--out", here, *flags)
    predict("--out", there, *flags, "--scheduler", dask_cluster.scheduler_address)
    assert there.read_bytes() == here.read_bytes()
    assert pl.read_csv(there).select("rank", "reason_1").count().row(0) == (40, 40)


def test_a_boosted_model_runs_there_and_the_workers_warnings_come_back(dask_cluster, cli, tmp_path):
    rows = pl.DataFrame({"a": range(100), "b": [3, 1, 4, 1, 5] * 20, "part": [0, 1] * 50})
    learner = Learner(rows.drop("part"), ["low", "high"], model="boosting")
    learner.teach(range(100), ["low"] * 50 + ["high"] * 50)
    save_model(learner.model, model := tmp_path / "model.skops")
    rows.with_columns(pl.col("b") * 100).write_parquet(tmp_path / "rows", partition_by="part")
    flags = "--out", tmp_path / "out.csv", "--scheduler", dask_cluster.scheduler_address
    assert cli("predict", model, tmp_path / "rows", *flags).err.count("column 'b' average 280") == 1
    scored = pl.read_csv(tmp_path / "out.csv").sort("a")
    assert scored["prediction"].to_list() == ["low"] * 50 + ["high"] * 50


def test_files_whose_types_differ_keep_their_values_there(predict, dask_cluster, tmp_path):
    first, second = sorted((tmp_path / "rows").glob("*/*.parquet"))[:2]
    for file, key in [(first, 2**53 + 1), (second, 5.0)]:
        pl.read_parquet(file.read_bytes()).with_columns(key=key).write_parquet(file)
    flags = "--out", tmp_path / "there", "--scheduler", dask_cluster.scheduler_address
    assert predict(*flags).code == 0
    assert set(pl.read_parquet(tmp_path / "there")["key"]) == {2**53 + 1, 5, None}


def test_a_killed_worker_loses_no_partition(predict, dask_cluster, tmp_path):
    victim = next(iter(dask_cluster.workers.values())).pid
    written_by_then = []

    def kill_halfway():
        deadline = time.monotonic() + 120
        while len(written_by_then) < 4 and time.monotonic() < deadline:
            written_by_then[:] = tmp_path.glob(".cuedrop-*/*/[0-9]*.parquet")
            time.sleep(0.002)
        os.kill(victim, signal.SIGKILL)

    killer = threading.Thread(target=kill_halfway)
    killer.start()
    outcome = predict("--out", tmp_path / "there", "--scheduler", dask_cluster.scheduler_address)
    killer.join()
    assert outcome.code == 0
    assert 4 <= len(written_by_then) < PARTS
    predict("--out", tmp_path / "here")
    assert pl.read_parquet(tmp_path / "there").equals(pl.read_parquet(tmp_path / "here"))


def test_a_bad_address_is_a_clear_error(predict, closed_address, tmp_path):
    outcome = predict("--out", tmp_path / "there", "--scheduler", closed_address)
    assert (outcome.code, "No Dask scheduler answers" in outcome.err) == (2, True)
    assert not (tmp_path / "there").exists()
