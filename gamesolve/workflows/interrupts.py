"""Turn Ctrl-C into a request to stop, so that a solver can hand over what it found."""

import signal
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


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """For a wait that has nothing to hand over, even inside `stopping_gently`."""
    was_patient = _patient.is_set()
    _patient.clear()
    try:
        yield
    finally:
        if was_patient:
            _patient.set()


def _on_interrupt(_signal: int, _frame: FrameType | None) -> None:
    repeated, OBSERVER.interrupted = OBSERVER.interrupted, True
    if repeated or not _patient.is_set():
        raise KeyboardInterrupt
