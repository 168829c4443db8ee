"""The options that say where work is done. They never change an answer, and are not recorded."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated, NamedTuple, Protocol

from gamesolve.model.errors import InputError
from gamesolve.model.options import Option
from gamesolve.model.run import Workers
from gamesolve.workflows.interrupts import stopping_at_once

Jobs = Annotated[
    int,
    Option("Use N cores for a batch or an enumeration.", metavar="N", at_least=1, at_most=1024),
]
Cluster = Annotated[
    str | None,
    Option("Send a batch or an enumeration to this Dask scheduler.", metavar="ADDRESS"),
]
Checkpoint = Annotated[
    str | None,
    Option("Save an enumeration's progress in FILE, and resume from it.", metavar="FILE"),
]


class Spread(NamedTuple):
    jobs: int = 1
    cluster: str | None = None
    checkpoint: str | os.PathLike[str] | None = None


HERE = Spread()


class Pool(Workers, Protocol):
    """Workers, as their owner sees them."""

    parcel_seconds: float  # enough work to hide the cost of sending it
    loss: tuple[str, str]  # what a lost job means to the user, and the fix

    def interrupt(self) -> None:
        """Set `interrupted` in the observer of every job, running or yet to run."""

    def close(self) -> None: ...


@contextmanager
def pool_for(spread: Spread, joining_in: bool = False) -> Iterator[Pool]:
    """With `joining_in`, the calling process is one of the jobs."""
    pool: Pool
    if spread.cluster is None:
        from gamesolve.workflows.local_workers import LocalWorkers

        pool = LocalWorkers(spread.jobs - joining_in)
    elif spread.jobs > 1:
        raise InputError("--jobs uses this machine, and --cluster others", "Give just one")
    else:
        from gamesolve.workflows.cluster import ClusterWorkers

        with stopping_at_once():
            pool = ClusterWorkers(spread.cluster)
    with closing(pool):
        yield pool
