"""Holding BLAS and OpenMP to one thread, so that sums are added in the same order everywhere."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits


class _ProcessLimit:
    """OpenBLAS has one limit for the whole process, which only the thread that set it may lift.

    So a thread of its own sets it for the first holder, and lifts it after the last.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limits = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._keeper = ThreadPoolExecutor(1)
            # Once for each holder, since one may have loaded another library.
            self._keeper.submit(lambda: self._limits.enter_context(threadpool_limits(1))).result()
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._keeper.submit(self._limits.close).result()
                self._keeper.shutdown()


_PROCESS_LIMIT = _ProcessLimit()


@contextmanager
def one_thread() -> Iterator[None]:
    """Like `threadpool_limits(1)`, but threads may overlap in it, as a Dask worker's do."""
    with _PROCESS_LIMIT, threadpool_limits(1):  # The second is for limits that are a thread's own.
        yield
