"""Work through a stream of jobs: here, on several cores, or on a cluster."""

from collections.abc import Callable, Generator, Iterable
from itertools import count, islice
from typing import Any, TypeVar

from gamesolve.cli.console import notify, progress
from gamesolve.model.run import Done, Observer
from gamesolve.workflows.interrupts import OBSERVER, stopping_gently
from gamesolve.workflows.spreading import HERE, Pool, Spread, pool_for

Job = TypeVar("Job", bound=tuple[str, Any])  # first comes the name that progress shows


def each(
    title: str,
    work: Callable[[Job, Observer], Done],
    jobs: Iterable[Job],
    spread: Spread,
    through: Callable[[Pool], Pool] | None = None,
) -> Generator[Done, None, None]:
    """The results, in order and as soon as they are ready. `through` wraps the pool.

    Close the generator to dismiss the workers.
    """
    if spread == HERE:
        for job in jobs:
            with progress(f"{title} {job[0]}"):
                done = work(job, OBSERVER)
            yield done
        return
    from gamesolve.workflows.parallel import ordered_map

    with pool_for(spread) as pool, stopping_gently():
        if not pool.count:
            notify("note: the cluster has no workers yet; waiting for one.")
        results = ordered_map(work, jobs, through(pool) if through else pool)
        for finished in count():
            with progress(f"{title}: {finished:,} done"):
                ready = list(islice(results, 1))
            if not ready:
                return
            yield ready[0]
