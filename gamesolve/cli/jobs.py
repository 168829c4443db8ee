"""Work through a stream of jobs, here or on several cores."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import Any, TypeVar

from gamesolve.cli.console import progress
from gamesolve.workflows.interrupts import stopping_gently

Job = TypeVar("Job", bound=tuple[str, Any])  # first comes the name that progress shows
Done = TypeVar("Done")


def each(
    title: str, work: Callable[[Job], Done], jobs: Iterable[Job], cores: int
) -> Iterator[Done]:
    """The results, in order and as soon as they are ready."""
    if cores == 1:
        for job in jobs:
            with progress(f"{title} {job[0]}"):
                done = work(job)
            yield done
        return
    from gamesolve.workflows.parallel import local_workers, ordered_map

    with local_workers(cores) as executor, stopping_gently():
        results = ordered_map(work, jobs, executor, cores)
        for finished in count():
            with progress(f"{title}: {finished:,} done"):
                ready = list(islice(results, 1))
            if not ready:
                return
            yield ready[0]
