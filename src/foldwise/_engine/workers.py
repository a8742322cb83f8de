"""Sharing jobs among joblib's workers."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar, copy_context
from typing import TypeVar

from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

_thread_pools = functools.cache(ThreadpoolController)
_in_job = ContextVar("in_job", default=False)


def map_in_workers(
    work: Callable[[Job], Result], jobs: Iterable[Job], n_jobs: int | None
) -> Iterator[Result]:
    """Yield ``work(job)`` for each job, in order. The jobs are read as they are needed."""
    # Workers that are threads share one limit. Set here too, it is restored once, at the end.
    with _thread_pools().limit(limits=1):
        # scikit-learn's joblib wrappers carry its settings and the warning filters to workers.
        tasks = (delayed(_on_one_thread)(work, job) for job in jobs)
        yield from Parallel(n_jobs=n_jobs, return_as="generator")(tasks)


def is_in_job() -> bool:
    """Whether the caller is itself one of the jobs of `map_in_workers`."""
    return _in_job.get()


def _on_one_thread(work: Callable[[Job], Result], job: Job) -> Result:
    # The order of a floating-point sum depends on the thread count, so fix it at one.
    with _thread_pools().limit(limits=1):
        context = copy_context()
        context.run(_in_job.set, True)
        return context.run(work, job)
