from concurrent.futures import ThreadPoolExecutor

import numpy  # noqa: F401  (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from cuedrop.threads import one_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_holds_until_the_last_of_two_threads_leaves():
    with ThreadPoolExecutor(1) as passing:  # A thread that has ended has no hold on the limit.
        original = passing.submit(threadpool_limits, 2, "blas").result()
    early, late = one_thread(), one_thread()
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        first.submit(early.__enter__).result()
        second.submit(late.__enter__).result()
        first.submit(early.__exit__, None, None, None).result()
        during = second.submit(blas_threads).result()
        second.submit(late.__exit__, None, None, None).result()
    after = blas_threads()
    with ThreadPoolExecutor(1) as passing:
        passing.submit(original.restore_original_limits).result()
    assert (during, after) == ({1}, {2})
