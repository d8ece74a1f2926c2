"""A second process for slow work on a project.

A thread would not do: Python's lock would make each answer wait for it hundreds of times. Nor would
a process pool, whose helpers share the terminal's Ctrl+C and hang-up, and die with tracebacks.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import cloudpickle

from cuedrop.errors import CuedropError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_NICENESS = 10
# Replies get a pipe of their own before anything is imported, so that no `print` can spoil one.
_PROGRAM = f"""import os
replies = os.dup(1)
os.dup2(2, 1)
if hasattr(os, "nice"):
    os.nice({_NICENESS})
from {__name__} import serve
serve(replies, parent={{}})
"""


class Worker:
    """Runs methods of a project that it opens for itself. Its process starts with the first job.

    `opener` gives the function that opens the project there.
    """

    def __init__(self, opener: Callable[[], Callable[[], Any]]) -> None:
        self._opener = opener
        self._lock = threading.Lock()
        self._process: _Process | None = None

    def submit(self, method: str, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        with self._lock:
            if self._process is None or not self._process.is_running:
                self._process = _Process()
            return self._process.submit(self._opener(), method, arguments, keywords)

    def call(self, method: str, /, *arguments: Any, **keywords: Any) -> Any:
        return self.submit(method, *arguments, **keywords).result()

    def stop(self) -> None:
        with self._lock:
            if self._process is not None:
                self._process.stop()
                self._process = None


class _Process:
    """Takes jobs in order. It is in a process group of its own, so only its parent stops it."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM.format(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._courier = ThreadPoolExecutor(1)
        self.stop = weakref.finalize(self, _end, self._child)

    @property
    def is_running(self) -> bool:
        return self._child.poll() is None

    def submit(self, *job: object) -> Future[Any]:
        return self._courier.submit(self._exchange, job)

    def _exchange(self, job: object) -> Any:
        try:
            request = cloudpickle.dumps(job)  # Unlike pickle, it sends the user's own classes.
        except (pickle.PicklingError, TypeError) as error:
            raise CuedropError(
                f"The model cannot be sent to the process that refits it ({error}). "
                "Give a classifier that can be pickled."
            ) from error
        child: Any = self._child
        try:
            pickle.dump(request, child.stdin)
            child.stdin.flush()
            reply = pickle.load(child.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError) as error:
            self.stop()
            raise CuedropError(
                "The process that works in the background has stopped, perhaps for lack of "
                "memory. No answer is lost. Try again."
            ) from error
        result, failure = pickle.loads(reply)
        if failure is not None:
            raise failure
        return result


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:  # Leaving it closes the pipes, and waits.
        if os.name == "posix" and child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)  # with any processes of the user's classifier
        child.kill()


def serve(replies: int, parent: int) -> None:
    """The worker's own program, which ends when its parent does."""
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    project = None
    with suppress(EOFError, BrokenPipeError), os.fdopen(replies, "wb") as pipe:
        while request := pickle.load(sys.stdin.buffer):
            try:
                open_project, method, arguments, keywords = pickle.loads(request)
                project = project or open_project()
                reply = cloudpickle.dumps((getattr(project, method)(*arguments, **keywords), None))
            except Exception as error:
                if not isinstance(error, CuedropError):
                    error.add_note(f"In the background process:\n{traceback.format_exc()}")
                reply = cloudpickle.dumps((None, error))
            pickle.dump(reply, pipe)
            pipe.flush()


def _end_with(parent: int) -> None:
    # Windows has no orphans to tell by, and a launcher in between. There the pipe's end must do.
    while os.name != "posix" or os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)
