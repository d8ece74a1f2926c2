import os
import sys

import pytest

from cuedrop import CuedropError
from cuedrop.cluster import connect


def test_work_runs_in_another_process(dask_cluster):
    with connect(dask_cluster.scheduler_address) as client:
        assert client.submit(os.getpid).result() != os.getpid()


def test_a_closed_port_is_named(closed_address):
    with pytest.raises(CuedropError, match="No Dask scheduler") as error, connect(closed_address):
        pass
    assert closed_address in str(error.value)


def test_a_missing_extra_says_how_to_install_it(monkeypatch, closed_address):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CuedropError, match=r"dask\[distributed\]"), connect(closed_address):
        pass
