"""How the cost of a query grows with the table, for each sampler and hiding policy; one thread.

A cost is the mean of 100 answers and queries, the first included, with a simulated one-cue
annotator. Each large pool gets a process, whose peak memory includes the caller's float64 array.

    python benchmarks/scaling.py
"""

import multiprocessing
import resource
import subprocess
import sys
import time

import numpy as np
from printing import duration, print_table
from threadpoolctl import threadpool_limits

from cuedrop import Learner
from cuedrop.learning import HIDING_POLICIES, SAMPLERS

QUERIES = 100
SIZES = [(10_000, 20), (100_000, 20), (10_000, 200)]


def costs(rows: int, columns: int, **settings: str) -> tuple[float, float]:
    """Seconds to set up, and for one answer and query."""
    X = np.random.default_rng(0).normal(size=(rows, columns))
    with threadpool_limits(1):
        start = time.perf_counter()
        learner = Learner(X, [False, True], **settings)
        learner.teach([X[:, 0].argmin(), X[:, 0].argmax()], [False, True])
        ready = time.perf_counter()
        for _ in range(QUERIES):
            query = learner.ask()
            learner.tell(query, next(iter(query.shown.values())) > 0)
    return ready - start, (time.perf_counter() - ready) / QUERIES


def growth(sampler: str, hiding: str) -> list[str]:
    base, *larger = (costs(*size, sampler=sampler, hiding=hiding)[1] for size in SIZES)
    return [sampler, hiding, duration(base), *(f"{cost / base:.1f}×" for cost in larger)]


def large_pool(rows: int) -> list[str]:
    times = map(duration, costs(rows, 20))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return [
        f"{rows:,} × 20",
        *times,
        f"{peak * (1 if sys.platform == 'darwin' else 1024) / 1e9:.2f} GB",
    ]


def help_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "cuedrop", "--help"], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    pairs = [(sampler, "none") for sampler in SAMPLERS]
    pairs += [("entropy", hiding) for hiding in HIDING_POLICIES if hiding != "none"]
    header = ["sampler", "hiding", "10,000 × 20", "10× the rows", "10× the columns"]
    print_table("One answer and query", header, (growth(*pair) for pair in pairs))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rows = (pool.apply(large_pool, [size]) for size in (1_000_000, 10_000_000))
        print_table("Default settings", ["pool", "set-up", "answer and query", "peak memory"], rows)
    print(f"\n`cuedrop --help`: {duration(float(np.median([help_seconds() for _ in range(9)])))}")


if __name__ == "__main__":
    main()
