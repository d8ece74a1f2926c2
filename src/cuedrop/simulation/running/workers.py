"""Run jobs on this machine's cores or on a Dask cluster, and give the runs as they finish."""

import signal
import threading
import warnings
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from joblib import Parallel, cpu_count, delayed, parallel_config

from cuedrop.cluster import connect
from cuedrop.errors import CuedropError
from cuedrop.simulation.problem import Problem
from cuedrop.simulation.running.fingerprint import source_fingerprint
from cuedrop.simulation.running.grid import Cell, Job
from cuedrop.simulation.running.repeat import Run

Finished = Generator[dict[Cell, Run], None, None]


def run_locally(jobs: list[Job], problems: Mapping[str, Problem], workers: int | None) -> Finished:
    count = max(1, min(workers or cpu_count(), len(jobs)))
    with parallel_config("loky", inner_max_num_threads=1):
        parallel = Parallel(count, return_as="generator_unordered", batch_size=1)
    try:
        with warnings.catch_warnings():
            # Stopping early is how an interruption ends; joblib takes it for an oversight.
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            with _ignoring_interrupts():
                finished = parallel(delayed(job.run)(problems[job.table]) for job in jobs)
            yield from finished
    except BrokenExecutor as error:
        raise CuedropError(
            "A worker process died, most likely for want of memory. "
            "Run this again with fewer --workers, or on fewer rows."
        ) from error


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """Workers that start in here ignore Ctrl+C for life, so only this process reacts to it."""
    if threading.current_thread() is not threading.main_thread():  # it may not set a handler
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def run_on_cluster(jobs: list[Job], problems: Mapping[str, Problem], address: str) -> Finished:
    with connect(address, __name__) as cluster:
        tables = {name: cluster.share(one) for name, one in problems.items()}
        futures = [
            cluster.submit(_run_checked, job, tables[job.table], source_fingerprint(), priority=-n)
            for n, job in enumerate(jobs)
        ]
        yield from cluster.results(futures)


def _run_checked(job: Job, problem: Problem, source: str) -> dict[Cell, Run]:
    if source != source_fingerprint():
        raise CuedropError(
            "A worker of the cluster has another version of cuedrop, so its results could differ. "
            "Install this version on every worker, and restart them."
        )
    return job.run(problem)
