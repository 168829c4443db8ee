"""Turn Ctrl-C into a request to stop, so that a solver can hand over what it found."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from gamesolve.model.run import Observer

# Signals belong to the process, so its jobs share one observer.
OBSERVER = Observer()

_patient = threading.Event()


def catch_interrupts() -> None:
    signal.signal(signal.SIGINT, _on_interrupt)


def catch_interrupts_in_worker() -> None:
    """A worker never dies of Ctrl-C; it finishes early, and its parent decides."""
    signal.signal(signal.SIGINT, lambda *_: setattr(OBSERVER, "interrupted", True))


@contextmanager
def stopping_gently() -> Iterator[None]:
    """Inside, the first Ctrl-C only sets `OBSERVER.interrupted`."""
    nested = _patient.is_set()
    _patient.set()
    try:
        yield
    finally:
        if not nested:
            _patient.clear()


def _on_interrupt(_signal: int, _frame: FrameType | None) -> None:
    repeated, OBSERVER.interrupted = OBSERVER.interrupted, True
    if "multiprocessing" in sys.modules:
        _tell_workers()
    if repeated or not _patient.is_set():
        raise KeyboardInterrupt


def _tell_workers() -> None:
    import multiprocessing
    import os

    for worker in multiprocessing.active_children():
        if worker.pid and os.name == "posix":
            os.kill(worker.pid, signal.SIGINT)
