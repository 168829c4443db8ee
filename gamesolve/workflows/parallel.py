"""Spread a stream of jobs over workers, and get the results back in order."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from functools import partial
from queue import Empty, Queue
from typing import Generic

from gamesolve.model.errors import InputError
from gamesolve.model.run import Done, Job, Observer
from gamesolve.workflows.interrupts import OBSERVER
from gamesolve.workflows.spreading import Pool

# Quick jobs travel in parcels, which hides the cost of sending them.
_LARGEST_PARCEL = 256
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 3.0


def ordered_map(
    work: Callable[[Job, Observer], Done], jobs: Iterable[Job], pool: Pool
) -> Iterator[Done]:
    """Yield each result as soon as it and all before it are ready, with few jobs in flight."""
    try:
        yield from _Conveyor(work, pool).results(jobs)
    except BrokenExecutor:
        raise InputError(*pool.loss) from None


class _Conveyor(Generic[Job, Done]):
    """Jobs are read and sent in threads, so a slow source never holds back a finished result.

    Each queue ends with None, or with the error that broke it off.
    """

    def __init__(self, work: Callable[[Job, Observer], Done], pool: Pool) -> None:
        self.pool = pool
        self.submit: Callable[[list[Job]], Future[tuple[list[Done], float]]]
        self.submit = lambda parcel: pool.submit(partial(_work_through, work), parcel)
        self.waiting: Queue[tuple[Job] | Exception | None] = Queue(2 * _LARGEST_PARCEL)
        self.sent: Queue[Future[tuple[list[Done], float]] | Exception | None]
        self.sent = Queue(2 * max(1, pool.count))
        self.parcel_size = 1

    def results(self, jobs: Iterable[Job]) -> Iterator[Done]:
        threading.Thread(target=self._read, args=[jobs], daemon=True).start()
        threading.Thread(target=self._send, daemon=True).start()
        while isinstance(future := self._next_sent(), Future):
            if not self._arrives(future):
                return
            results, seconds = future.result()
            fitting = int(self.pool.parcel_seconds * len(results) / seconds)
            self.parcel_size = min(_LARGEST_PARCEL, 1 + fitting)
            yield from results
        if future:
            raise future

    def _arrives(self, future: Future[tuple[list[Done], float]]) -> bool:
        """After Ctrl-C, a job that is not known to have begun is not waited for long."""
        while not OBSERVER.interrupted:
            if wait([future], _POLL_SECONDS).done:
                return True
        self.pool.interrupt()
        grace = _GRACE_SECONDS if self.pool.count else 0
        return bool(wait([future], grace).done) or future.running()

    def _next_sent(self) -> Future[tuple[list[Done], float]] | Exception | None:
        while not (OBSERVER.interrupted and self.sent.empty()):
            with suppress(Empty):
                return self.sent.get(timeout=_POLL_SECONDS)
        return None

    def _read(self, jobs: Iterable[Job]) -> None:
        try:
            for job in jobs:
                self.waiting.put((job,))
            self.waiting.put(None)
        except Exception as error:
            self.waiting.put(error)

    def _send(self) -> None:
        parcel: list[Job] = []
        try:
            while isinstance(item := self.waiting.get(), tuple):
                parcel += item
                if len(parcel) >= self.parcel_size or self.waiting.empty():
                    self.sent.put(self.submit(parcel))
                    parcel = []
            if parcel:
                self.sent.put(self.submit(parcel))
            self.sent.put(item)
        except Exception as error:
            self.sent.put(error)


def _work_through(
    work: Callable[[Job, Observer], Done], parcel: list[Job], observer: Observer
) -> tuple[list[Done], float]:
    started = time.perf_counter()
    results = []
    for job in parcel:
        results.append(work(job, observer))
        if observer.interrupted:
            break
    return results, time.perf_counter() - started + 1e-9
