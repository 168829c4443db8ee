"""Share a search between this process and its workers, and keep its checkpoint up to date."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any, Generic, Protocol, TypeVar

from gamesolve.model.run import Observer, Run
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.stopping import Stopped

Part = TypeVar("Part")
Done = TypeVar("Done")
Found = TypeVar("Found", covariant=True)

# A worker has a second part waiting, since this process looks up only between parts of its own.
_PARTS_PER_WORKER = 2
_POLL_SECONDS = 0.05


class Agenda(Protocol[Part, Done, Found]):
    """What remains of a search. A part counts as unsearched until it is settled."""

    head_start: float  # the seconds for which this process tries alone

    @property
    def search_away(self) -> Callable[[Part, Observer], Done]:
        """A picklable function for workers."""

    def search_here(self, part: Part) -> Done: ...

    def take(self, shares: int) -> Part | None:
        """One of so many shares of what is in nobody's hands."""

    def put_back(self, part: Part) -> None: ...

    def settle(self, part: Part, done: Done) -> Iterable[Found]: ...

    def state(self) -> Any:
        """Plain data to resume from, which is sound at whatever moment it is asked for."""


class Relay(Generic[Part, Done, Found]):
    """This process never waits for work that it could do, so no search depends on a worker."""

    def __init__(self, agenda: Agenda[Part, Done, Found], run: Run, meter: Meter) -> None:
        self._agenda, self._run, self._meter = agenda, run, meter
        self._away: dict[Future[Done], Part] = {}
        self._alone_until = time.monotonic() + agenda.head_start
        self._has_lost_a_part = False

    def findings(self) -> Iterator[Found]:
        """Raises Stopped when the meter says to stop."""
        agenda, store = self._agenda, self._run.checkpoint
        if store:
            store.follow(agenda.state)
        while True:
            yield from self._collect()
            own = agenda.take(self._vacancies() + 1)
            if own is None and not self._away:
                return
            if self._meter.should_stop():
                raise Stopped
            if own is None:
                self._take_back_or_wait()
            else:
                self._hand_out()
                yield from agenda.settle(own, agenda.search_here(own))
            if store:
                store.save_if_due()

    def _vacancies(self) -> int:
        if not self._run.workers or time.monotonic() < self._alone_until:
            return 0
        return max(0, _PARTS_PER_WORKER * self._run.workers.count - len(self._away))

    def _hand_out(self) -> None:
        workers, agenda = self._run.workers, self._agenda
        while workers and (shares := self._vacancies()) and (part := agenda.take(shares)):
            try:
                self._away[workers.submit(agenda.search_away, part)] = part
            except BrokenExecutor:
                self._recover(part)
                return

    def _collect(self) -> Iterator[Found]:
        is_deserted = not (self._run.workers and self._run.workers.count)
        for future in [f for f in self._away if f.done() or (is_deserted and f.cancel())]:
            part = self._away.pop(future)
            if future.cancelled() or isinstance(future.exception(), BrokenExecutor):
                self._recover(part)
            else:
                yield from self._agenda.settle(part, future.result())

    def _recover(self, part: Part) -> None:
        self._agenda.put_back(part)
        if not self._has_lost_a_part:
            self._has_lost_a_part = True
            logging.getLogger("gamesolve").warning("note: a worker was lost; its part is redone.")

    def _take_back_or_wait(self) -> None:
        for future in reversed(self._away):
            if future.cancel():
                self._agenda.put_back(self._away.pop(future))
                return
        wait(self._away, _POLL_SECONDS, FIRST_COMPLETED)
