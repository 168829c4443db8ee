"""`check` on a cluster: solves go there, while files are read, compared and rewritten here."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from gamesolve.model.run import Done, Job, Observer
from gamesolve.workflows.commands import VENUE, run_task
from gamesolve.workflows.spreading import Pool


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
