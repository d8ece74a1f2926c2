"""A second process for slow work on a project.

A thread would not do: Python's lock would make each answer wait for it hundreds of times.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from pickle import PicklingError
from typing import Any, Generic, TypeVar

from cuedrop.errors import CuedropError

S = TypeVar("S")
T = TypeVar("T")

_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1"),
    "PYTHONSAFEPATH": "1",  # No file in the user's folder is taken for a module.
    "LOKY_MAX_MEMORY_LEAK_SIZE": str(2**60),  # What it keeps between jobs is no leak.
}
_NICENESS = 10
_opened: list[Any] = []  # In the worker, what its jobs are done on.


class Worker(Generic[S]):
    """Does jobs in order, on what `opener` gives there. Its process starts with the first job."""

    def __init__(self, opener: Callable[[], S]) -> None:
        self._opener = opener
        self._lock = threading.Lock()
        self._pool: Any = None

    def submit(self, job: Callable[[S], T]) -> Future[T]:
        """Read the future with `result_of`."""
        with self._lock:
            if self._pool is not None:
                with suppress(BrokenExecutor):  # It has died, and another takes its place.
                    return self._send(job)
            self._pool = _new_pool()
            return self._send(job)

    def stop(self) -> None:
        with self._lock:
            if self._pool is not None:
                self._pool.shutdown(kill_workers=True)
                self._pool = None

    def _send(self, job: Callable[[S], T]) -> Future[T]:
        with _deaf_to_the_terminal():
            future: Future[T] = self._pool.submit(_do, job, self._opener)
        return future


def result_of(future: Future[T]) -> T:
    from loky.process_executor import ShutdownExecutorError

    try:
        return future.result()
    except PicklingError as error:
        raise CuedropError(
            "The model cannot be sent to the process that refits it. "
            "Give a classifier that can be pickled."
        ) from error
    except (BrokenExecutor, ShutdownExecutorError) as error:
        raise CuedropError(
            "The process that works in the background has stopped, perhaps for lack of "
            "memory. No answer is lost. Try again."
        ) from error


def _new_pool() -> Any:
    from loky import ProcessPoolExecutor

    with _deaf_to_the_terminal():
        pool = ProcessPoolExecutor(
            1, initializer=_settle_in, initargs=(os.getpid(),), env=_ENVIRONMENT
        )
        if os.name == "posix":  # Left until the worker starts, this would unblock Ctrl+C for it.
            resource_tracker.ensure_running()
    return pool


@contextmanager
def _deaf_to_the_terminal() -> Iterator[None]:
    """A process that starts in here never hears Ctrl+C or a hang-up, so prints no traceback."""
    if os.name != "posix":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_in(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows cannot block it.
    if os.name == "posix":
        os.nice(_NICENESS)
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def _do(job: Callable[[S], T], opener: Callable[[], S]) -> T:
    if not _opened:
        _opened.append(opener())
    return job(_opened[0])
