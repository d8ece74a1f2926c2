"""A second process for slow work on a project.

A thread would not do: Python's lock would make each answer wait for it hundreds of times.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import Any, cast

from cuedrop.errors import CuedropError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_NICENESS = 10

_opened: list[Any] = []  # in the worker's process: its project, once a job has opened it


class Worker:
    """Runs methods of a project that it opens for itself. Its process starts with the first job.

    `opener` gives the function that opens the project there.
    """

    def __init__(self, opener: Callable[[], Callable[[], Any]]) -> None:
        self._opener = opener
        self._lock = threading.Lock()
        self._executor: Any = None

    def submit(self, method: str, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        # Unlike multiprocessing, loky needs no guard in the user's script, and sends their classes.
        from joblib.externals.loky import ProcessPoolExecutor

        job = _run, self._opener(), method, arguments, keywords
        with self._lock:
            if self._executor is not None:
                with suppress(BrokenExecutor):  # Its last job has told of that. Start another.
                    return cast("Future[Any]", self._executor.submit(*job))
            self._executor = ProcessPoolExecutor(
                1, initializer=_settle_in, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            return cast("Future[Any]", self._executor.submit(*job))

    def call(self, method: str, /, *arguments: Any, **keywords: Any) -> Any:
        try:
            return self.submit(method, *arguments, **keywords).result()
        except BrokenExecutor as error:
            raise CuedropError(
                "The process that works in the background has stopped, perhaps for lack of "
                "memory. No answer is lost. Try again."
            ) from error

    def stop(self) -> None:
        with self._lock:
            if self._executor is not None:
                self._executor.shutdown(kill_workers=True)
                self._executor = None


def _settle_in(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops this
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def _run(open_project: Callable[[], Any], method: str, arguments: Any, keywords: Any) -> Any:
    if not _opened:
        _opened.append(open_project())
    return getattr(_opened[0], method)(*arguments, **keywords)
