"""Independent jobs on several cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each thread holds a fold's views in memory.
MAX_THREADS = 4


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, in threads: NumPy, SciPy and scikit-learn release the interpreter lock as they compute.

    Each job gets one core, so that the libraries' own threads do not fight over them.
    """

    def on_one_core(job: Job) -> Result:
        with threadpool_limits(1, "openmp"):  # this limit is per thread, and that of BLAS per process
            return work(job)

    with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(core_count(), MAX_THREADS)) as pool:
        yield from pool.map(on_one_core, jobs)
