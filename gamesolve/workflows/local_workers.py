"""Worker processes on this machine, which take pickled calls through their standard streams.

multiprocessing offers only a fork, which copies the locks of BLAS and of our threads, and a fresh
start that runs the user's script again.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from gamesolve.model.run import Done, Job, Observer
from gamesolve.workflows.interrupts import OBSERVER

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
_INTERRUPT = b""


class LocalWorkers:
    """No process starts before there is a job for it."""

    parcel_seconds = 0.02
    loss = "a worker process died, perhaps for lack of memory", "Use fewer --jobs"

    def __init__(self, count: int) -> None:
        self.count = count
        self._jobs: SimpleQueue[tuple[Future[Any], bytes] | None] = SimpleQueue()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._starting, self._writing = threading.Lock(), threading.Lock()
        self._unstarted = count
        self._interrupted = False

    def submit(self, work: Callable[[Job, Observer], Done], job: Job) -> Future[Done]:
        future: Future[Done] = Future()
        self._jobs.put((future, pickle.dumps((work, job))))
        with self._starting:
            if self._unstarted:
                self._unstarted -= 1
                self._processes.append(process := _start())
                threading.Thread(target=self._attend, args=[process], daemon=True).start()
        return future

    def interrupt(self) -> None:
        self._interrupted = True
        for process in self._processes:
            with suppress(OSError, ValueError):
                self._tell(process, _INTERRUPT)

    def close(self) -> None:
        with self._starting:
            self._unstarted = 0
        for process in self._processes:
            process.kill()
            self._jobs.put(None)
        for process in self._processes:
            process.wait()

    def _attend(self, process: subprocess.Popen[bytes]) -> None:
        """Hand one worker a job at a time. A job can be cancelled until a worker is ready."""
        assert process.stdout
        with suppress(OSError), process:
            process.stdout.read(1)
            while item := self._jobs.get():
                future, call = item
                if future.set_running_or_notify_cancel():
                    try:
                        if self._interrupted:
                            self._tell(process, _INTERRUPT)
                        self._tell(process, call)
                        succeeded, outcome = pickle.load(process.stdout)
                    except (OSError, EOFError, pickle.UnpicklingError):
                        self.count -= 1
                        future.set_exception(BrokenExecutor())
                        return
                    (future.set_result if succeeded else future.set_exception)(outcome)

    def _tell(self, process: subprocess.Popen[bytes], message: bytes) -> None:
        assert process.stdin
        with self._writing:
            _send(process.stdin, message)


def _start() -> subprocess.Popen[bytes]:
    # In a session of its own, a worker is not hit by Ctrl-C: its parent decides.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD,
        start_new_session=True,
    )


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def serve() -> None:
    """The life of a worker."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the answers
    logging.basicConfig(format="%(message)s")
    logging.getLogger("gamesolve").setLevel(logging.INFO)
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[calls], daemon=True).start()
    try:
        answers.write(b".")
        answers.flush()
        while True:
            _send(answers, _outcome(calls.get()))
    except BrokenPipeError:
        os._exit(1)


def _outcome(call: bytes) -> tuple[bool, object]:
    try:
        work, job = pickle.loads(call)
        return True, work(job, OBSERVER)
    except Exception as error:
        return False, error


def _listen(calls: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends, and the worker goes with it."""
    try:
        while True:
            if (message := pickle.load(sys.stdin.buffer)) == _INTERRUPT:
                OBSERVER.interrupted = True
            else:
                calls.put(message)
    finally:
        os._exit(1)
