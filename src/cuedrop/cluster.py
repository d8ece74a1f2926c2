"""The connection to a Dask cluster, for the commands that take `--scheduler`."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from cuedrop.errors import CuedropError

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 60  # a cluster that scales from zero needs a while


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Give a `distributed.Client` of the scheduler at `address`, which has at least one worker."""
    try:
        import distributed
    except ImportError:
        raise CuedropError(
            "A scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from None

    with _open_client(distributed.Client, address) as client:
        _await_worker(client, address)
        try:
            yield client
        except (distributed.KilledWorker, distributed.comm.CommClosedError, CancelledError) as lost:
            raise CuedropError(
                f"The Dask cluster at {address} dropped the work: {lost} "
                "Check its scheduler and its workers' logs, then run this again."
            ) from lost


def _open_client(client_type: Any, address: str) -> Any:
    mend = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not address.strip():
        raise CuedropError(f"The scheduler's address is empty. {mend}")
    try:
        return client_type(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise CuedropError(f"No Dask scheduler answers at {address} ({error}). {mend}") from error


def _await_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise CuedropError(
            f"The scheduler at {address} has had no workers for {_WORKER_SECONDS} seconds. "
            f"Start some, with cuedrop installed: dask worker {address}"
        ) from None
