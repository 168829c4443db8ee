"""The workers of a Dask distributed scheduler."""

import logging
import pickle
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from gamesolve.model.errors import InputError
from gamesolve.model.run import Done, Job, Observer
from gamesolve.model.version import VERSION

CONNECT_SECONDS = 5.0
_CENSUS_SECONDS = 1.0
_FAREWELL_SECONDS = 0.2
_SAME_VERSION = f"Install gamesolve {VERSION} for the scheduler and every worker"


class ClusterWorkers:
    """The scheduler gives the job of a lost worker to another. Workers may come and go."""

    parcel_seconds = 0.2
    loss = (
        "the cluster lost a job: its scheduler has gone, or the job ended several workers",
        f"See the cluster's logs. {_SAME_VERSION}",
    )

    def __init__(self, address: str) -> None:
        self._client = _connect(address)
        # Dask logs errors and tracebacks for a lost scheduler, which we report in a sentence.
        self._quiet = lambda record: record.levelno < logging.ERROR and not record.exc_info
        logging.getLogger("distributed.client").addFilter(self._quiet)
        self._session = uuid.uuid4().hex
        self._closed = threading.Event()
        self.count: int = sum(self._client.nthreads().values())
        threading.Thread(target=self._keep_count, daemon=True).start()

    def submit(self, work: Callable[[Job, Observer], Done], job: Job) -> Future[Done]:
        # As bytes, since Dask would look inside lists and tuples, and pickle them repeatedly.
        call = pickle.dumps((work, job))
        try:
            remote = self._client.submit(_perform, VERSION, self._session, call, pure=False)
        except Exception as error:
            raise BrokenExecutor from error
        future: Future[Done] = Future()
        # Dask forgets a job when the last reference to it goes.
        held = [remote]
        future.add_done_callback(lambda _: held.clear())
        self._client.loop.add_callback(partial(_pass_on, held, future))
        return future

    def interrupt(self) -> None:
        _briefly(partial(self._client.run, _interrupt, self._session, on_error="ignore"))

    def close(self) -> None:
        self._closed.set()
        self.interrupt()
        _briefly(self._disconnect)

    def _disconnect(self) -> None:
        self._client.close()
        logging.getLogger("distributed.client").removeFilter(self._quiet)

    def _keep_count(self) -> None:
        """In a thread, so that a silent scheduler holds up no search."""
        try:
            while not self._closed.wait(_CENSUS_SECONDS):
                self.count = sum(self._client.nthreads().values())
        except Exception:
            self.count = 0


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        fix = "Install it: pip install 'gamesolve[cluster]'"
        raise InputError("--cluster needs Dask distributed", fix) from None
    fix = "Give the address that `dask scheduler` printed, such as tcp://10.0.0.1:8786"
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"--cluster cannot be {address!r}", fix)
    client: Callable[..., Any] = distributed.Client
    try:
        return client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(f"no scheduler answers at {address}", fix) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot connect to {address} ({error})", fix) from None


async def _pass_on(held: list[Any], future: Future[Any]) -> None:
    """Settle `future` as the scheduler settles the job, unless it was cancelled."""
    for remote in held[:]:
        try:
            succeeded, outcome = pickle.loads(await remote)
        except BaseException:  # Dask cancels the jobs of a scheduler that has gone
            succeeded, outcome = False, BrokenExecutor()
        with suppress(InvalidStateError):
            (future.set_result if succeeded else future.set_exception)(outcome)


def _briefly(errand: Callable[[], object]) -> None:
    """A scheduler that has gone silent must not delay the answer."""

    def attempt() -> None:
        with suppress(Exception):
            errand()

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(_FAREWELL_SECONDS)


@lru_cache(maxsize=4096)
def _observer_of(session: str) -> Observer:
    """A worker outlives its clients and may serve several, so each has an observer of its own."""
    return Observer()


def _interrupt(session: str) -> None:
    _observer_of(session).interrupted = True


def _perform(version: str, session: str, call: bytes) -> bytes:
    try:
        if version != VERSION:
            raise InputError(f"a worker has gamesolve {VERSION}", f"Install {version} there")
        work, job = pickle.loads(call)
        return pickle.dumps((True, work(job, _observer_of(session))))
    except Exception as error:
        return pickle.dumps((False, error))
