"""Spread a stream of jobs over worker processes, and get the results back in order."""

import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, Queue
from typing import Generic, TypeVar

from gamesolve.model.errors import InputError
from gamesolve.workflows.interrupts import OBSERVER, catch_interrupts_in_worker

Job = TypeVar("Job")
Done = TypeVar("Done")

# Quick jobs travel in parcels of about this much work, which hides the cost of sending them.
_PARCEL_SECONDS = 0.02
_LARGEST_PARCEL = 256
_POLL_SECONDS = 0.1


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    # A forked child would inherit the locks of BLAS and of our own threads.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(count, context, initializer=_start_worker)
    try:
        yield pool
    except BrokenExecutor:
        problem = "a worker process died, perhaps for lack of memory"
        raise InputError(problem, "Use fewer --jobs") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    from threadpoolctl import threadpool_limits

    catch_interrupts_in_worker()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("gamesolve").setLevel(logging.INFO)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for a BLAS that is loaded later
    threadpool_limits(1)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def ordered_map(
    work: Callable[[Job], Done], jobs: Iterable[Job], executor: Executor, workers: int
) -> Iterator[Done]:
    """Yield each result as soon as it and all before it are ready, with few jobs in flight."""
    return _Conveyor(work, executor, workers).results(jobs)


class _Conveyor(Generic[Job, Done]):
    """Jobs are read and sent in threads, so a slow source never holds back a finished result.

    Each queue ends with None, or with the error that broke it off.
    """

    def __init__(self, work: Callable[[Job], Done], executor: Executor, workers: int) -> None:
        self.submit: Callable[[list[Job]], Future[tuple[list[Done], float]]]
        self.submit = lambda parcel: executor.submit(_work_through, work, parcel)
        self.waiting: Queue[tuple[Job] | Exception | None] = Queue(2 * _LARGEST_PARCEL)
        self.sent: Queue[Future[tuple[list[Done], float]] | Exception | None] = Queue(2 * workers)
        self.parcel_size = 1

    def results(self, jobs: Iterable[Job]) -> Iterator[Done]:
        threading.Thread(target=self._read, args=[jobs], daemon=True).start()
        threading.Thread(target=self._send, daemon=True).start()
        while isinstance(future := self._next_sent(), Future):
            results, seconds = future.result()
            fitting = int(_PARCEL_SECONDS * len(results) / seconds)
            self.parcel_size = min(_LARGEST_PARCEL, 1 + fitting)
            yield from results
        if future:
            raise future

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
        except RuntimeError as error:  # the executor is broken or shut down
            self.sent.put(error)


def _work_through(work: Callable[[Job], Done], parcel: list[Job]) -> tuple[list[Done], float]:
    started = time.perf_counter()
    results = []
    for job in parcel:
        results.append(work(job))
        if OBSERVER.interrupted:
            break
    return results, time.perf_counter() - started + 1e-9
