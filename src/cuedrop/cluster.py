"""The connection to a Dask cluster, for the commands that take `--scheduler`."""

import asyncio
import logging
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pkgutil import resolve_name
from typing import Any

from cuedrop import __version__
from cuedrop.errors import CuedropError

_CONNECT_SECONDS = 3
_FIRST_WORKER_SECONDS = 60.0  # a cluster that scales from zero needs a while
_NEXT_WORKER_SECONDS = 30.0  # and a lost worker may be replaced
_LOOK_SECONDS = 1.0


class Cluster:
    """Runs tasks from one module of cuedrop, and ends in an error where Dask would wait forever."""

    def __init__(self, client: Any, address: str, module: str) -> None:
        self._client = client
        self._address = address
        # Asked for through the standard library, which runs where cuedrop is missing too.
        self._needs = {"cuedrop:__version__": __version__, f"{module}:__name__": module}
        self._checked: set[str] = set()
        self._deadline = time.monotonic() + _FIRST_WORKER_SECONDS
        self._check_scheduler()
        while not self._check_workers():
            time.sleep(_LOOK_SECONDS)

    def submit(self, task: Callable[..., Any], *arguments: Any, priority: int = 0) -> Any:
        """A future, which may be an argument of another task."""
        return self._client.submit(task, *arguments, pure=False, priority=priority)

    def share(self, value: object) -> Any:
        """A future that stands for `value`, which then travels only once.

        It is a task and not scattered data, so the scheduler can resend it if its worker dies.
        """
        return self.submit(_held, value)

    def results(self, futures: Sequence[Any]) -> Iterator[Any]:
        """Each future's result as it finishes."""
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        left = len(futures)
        while left:
            try:
                future = finished.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                self._check_workers()
                continue
            yield future.result()
            self._deadline, left = time.monotonic() + _NEXT_WORKER_SECONDS, left - 1

    def _check_scheduler(self) -> None:
        for name, expected in self._needs.items():
            try:
                found = self._client.run_on_scheduler(resolve_name, name)
            except (ImportError, AttributeError) as error:
                found = error
            _require(found, expected, f"scheduler at {self._address}")

    def _check_workers(self) -> bool:
        """Whether there are any. Those that have joined since the last look must have cuedrop."""
        try:
            workers = set(self._client.nthreads())
        except OSError as error:
            raise CancelledError("its scheduler no longer answers.") from error
        if workers:
            self._deadline = time.monotonic() + _NEXT_WORKER_SECONDS
        elif time.monotonic() > self._deadline:
            plight = "lost every worker" if self._checked else "has no workers"
            raise CuedropError(
                f"The Dask scheduler at {self._address} {plight}, and none came in time. "
                f"Start some, with cuedrop installed, and run this again: "
                f"dask worker {self._address}"
            )
        for worker in workers - self._checked:
            with suppress(OSError):  # It has just left.
                for name, expected in self._needs.items():
                    found = self._client.run(
                        resolve_name, name, workers=[worker], on_error="return"
                    )
                    if isinstance(found[worker], OSError):
                        raise found[worker]
                    _require(found[worker], expected, f"worker at {worker}")
                self._checked.add(worker)
        return bool(workers)


def _held(value: object) -> object:
    return value


def _require(found: object, expected: str, process: str) -> None:
    if found != expected:
        cause = found if isinstance(found, Exception) else f"it has version {found}"
        raise CuedropError(
            f"The Dask {process} cannot run cuedrop {__version__} ({cause}). "
            "Install this version of cuedrop for the scheduler and every worker, and restart them."
        )


@contextmanager
def connect(address: str, module: str = "cuedrop") -> Iterator[Cluster]:
    """The cluster at `address`, once it has a worker and all of it can import `module`."""
    try:
        import distributed
    except ImportError:
        raise CuedropError(
            "A scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from None

    logging.getLogger("distributed.client").addFilter(_is_no_cancelled_reconnection)
    with _open_client(distributed.Client, address) as client:
        try:
            yield Cluster(client, address, module)
        except (distributed.KilledWorker, distributed.comm.CommClosedError, CancelledError) as lost:
            raise CuedropError(
                f"The Dask cluster at {address} dropped the work: {lost} "
                "Check its scheduler and its workers' logs, then run this again."
            ) from lost


def _is_no_cancelled_reconnection(record: logging.LogRecord) -> bool:
    """Dask logs a traceback when a client that has lost its scheduler is closed."""
    return not isinstance(record.msg, asyncio.CancelledError)


def _open_client(client_type: Any, address: str) -> Any:
    mend = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not address.strip():
        raise CuedropError(f"The scheduler's address is empty. {mend}")
    try:
        return client_type(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise CuedropError(f"No Dask scheduler answers at {address} ({error}). {mend}") from error
