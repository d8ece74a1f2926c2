import os
import sys
import time
from types import ModuleType

import pytest
from distributed import LocalCluster

from cuedrop import CuedropError, cluster
from cuedrop.cluster import connect


def test_work_runs_in_another_process(dask_cluster):
    with connect(dask_cluster.scheduler_address) as client:
        assert client.submit(os.getpid).result() != os.getpid()


@pytest.mark.parametrize("process", ["scheduler", "worker"])
def test_a_process_that_lacks_the_code_is_named(dask_cluster, monkeypatch, process):
    if process == "worker":  # The scheduler runs in this process, and the workers in their own.
        monkeypatch.setitem(sys.modules, "only_here", ModuleType("only_here"))
    with (
        pytest.raises(CuedropError, match=f"Dask {process} at .*No module named 'only_here'"),
        connect(dask_cluster.scheduler_address, "only_here"),
    ):
        pass


def test_losing_every_worker_ends_in_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "_NEXT_WORKER_SECONDS", 0.2)
    monkeypatch.setattr(cluster, "_LOOK_SECONDS", 0.05)
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback) as small,
        connect(small.scheduler_address) as connected,
    ):
        futures = [connected.submit(time.sleep, 0.1) for _ in range(100)]
        small.scale(0)
        with pytest.raises(CuedropError, match="lost every worker"):
            list(connected.results(futures))


def test_a_closed_port_is_named(closed_address):
    with pytest.raises(CuedropError, match="No Dask scheduler") as error, connect(closed_address):
        pass
    assert closed_address in str(error.value)


def test_a_missing_extra_says_how_to_install_it(monkeypatch, closed_address):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CuedropError, match=r"dask\[distributed\]"), connect(closed_address):
        pass
