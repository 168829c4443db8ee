"""Where `check` solves. Files are read, compared and rewritten here, even with a cluster."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context

from gamesolve.model.errors import InputError
from gamesolve.model.report import Report
from gamesolve.model.run import Done, Job, Observer
from gamesolve.output.checks import Outcome
from gamesolve.workflows.check import Checker, Pair
from gamesolve.workflows.commands import VENUE, Task, run_task
from gamesolve.workflows.spreading import HERE, Pool


def replay(checker: Checker, pair: Pair, _observer: Observer) -> Outcome:
    def venue(task: Task, observer: Observer) -> Report:
        # A saved result must not be able to open a connection or write a file.
        if task.spread != HERE:
            problem = "the result's options include jobs, cluster or checkpoint"
            raise InputError(problem, "Give a file that a solver wrote")
        return usual(task, observer)

    usual, context = VENUE.get(), copy_context()
    context.run(VENUE.set, venue)
    return context.run(checker.check, pair)


class SolvingOn:
    """A pool whose jobs run in threads of this process, and send only their solves to `remote`."""

    def __init__(self, remote: Pool) -> None:
        self._remote = remote
        self.count, self.loss, self.parcel_seconds = remote.count, remote.loss, 0.0

    def submit(self, work: Callable[[Job, Observer], Done], job: Job) -> Future[Done]:
        future: Future[Done] = Future()

        def attend() -> None:
            VENUE.set(lambda task, _: self._remote.submit(run_task, task).result())
            try:
                future.set_result(work(job, Observer()))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=attend, daemon=True).start()
        return future

    def interrupt(self) -> None:
        self._remote.interrupt()

    def close(self) -> None:
        self._remote.close()
