import os
import signal
from dataclasses import dataclass
from pathlib import Path

from cuedrop import simulate
from cuedrop.simulation.annotators import ANNOTATORS


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(dask_cluster, tmp_path):
    @dataclass
    class Fatal:
        """Take-the-best, whose fourth fit on the cluster kills the worker that runs it."""

        log: Path

        def fit(self, pool, labels, rng):
            with self.log.open("ab", buffering=0) as file:
                file.write(b".")
                if file.tell() == 4:
                    os.kill(os.getpid(), signal.SIGKILL)
            return ANNOTATORS["take-the-best"].fit(pool, labels, rng)

    log, options = tmp_path / "fits", {"data": "sample:wdbc", "repeats": 8, "queries": 20}
    remote = simulate(annotators=Fatal(log), scheduler=dask_cluster.scheduler_address, **options)
    local = simulate(workers=1, **options)
    assert len(log.read_bytes()) > 8
    curves = [results.to_polars("curves").drop("annotator") for results in (remote, local)]
    assert curves[0].equals(curves[1])


def test_a_bad_address_is_explained(cli, closed_address, tmp_path):
    outcome = cli("simulate", "sample:wdbc", "--scheduler", closed_address, "--out", tmp_path)
    assert outcome.code == 2
    assert f"No Dask scheduler answers at {closed_address}" in outcome.err
