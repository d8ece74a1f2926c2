import socket

import pytest


@pytest.fixture(scope="session")
def dask_cluster():
    """A real scheduler on loopback with two worker processes; a killed one is replaced."""
    from distributed import LocalCluster

    with LocalCluster(
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        n_workers=2,
        threads_per_worker=1,
        processes=True,
    ) as cluster:
        yield cluster


@pytest.fixture
def closed_address():
    """A loopback port that is held, so nobody else takes it, but not listened on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"
