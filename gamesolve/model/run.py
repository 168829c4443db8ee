"""One call of a solver: its tolerance, its deadline, and where its progress and steps go."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Job = TypeVar("Job")
Done = TypeVar("Done")

StopReason = Literal["time limit", "iteration limit", "interrupted"]

MAX_TRACE_STEPS = 2_000
_WRAP_UP_SECONDS = 0.4


@dataclass
class Observer:
    """The outside world, as a solver sees it. Whoever catches Ctrl-C sets `interrupted`."""

    on_progress: Callable[[str], None] | None = None
    interrupted: bool = False


class Workers(Protocol):
    """Other processes, on this machine or on a cluster."""

    count: int  # how many jobs can run at once, just now

    def submit(self, work: Callable[[Job, Observer], Done], job: Job) -> "Future[Done]":
        """Both must be picklable. A job whose worker is lost fails with BrokenExecutor."""


class Store(Protocol):
    """Where a search keeps its checkpoint, as data that JSON can hold."""

    def load(self, search: Mapping[str, Any], parse: Callable[[Any], Done]) -> Done | None:
        """The saved state, if any. One of another search, or that `parse` fails on, is refused."""

    def follow(self, state: Callable[[], Any]) -> None:
        """Save this state now, whenever a save is due, and when the run ends."""

    def save_if_due(self) -> None: ...

    def damage(self) -> Exception:
        """The error for a saved state that turns out to be false."""


@dataclass
class Run:
    tol: float = 1e-9
    seed: int = 0
    deadline: float = math.inf  # on the clock of time.monotonic
    trace: bool = False
    observer: Observer = field(default_factory=Observer)
    steps: list[dict[str, Any]] = field(default_factory=list)
    stopped: StopReason | None = None
    started: float = field(default_factory=time.monotonic)
    workers: Workers | None = None
    checkpoint: Store | None = None
    _wrap_up_by: float = math.inf

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def should_stop(self) -> bool:
        """Poll this several times a second. Once it is true, conclude with what was found."""
        if self.observer.interrupted:
            self.stopped = "interrupted"
        elif time.monotonic() >= self.deadline:
            self.stopped = "time limit"
        return self.stopped in ("interrupted", "time limit")

    def should_stop_after(self, iterations: int, max_iterations: int | None) -> bool:
        """As `should_stop`, and also true once the iterations are used up."""
        if max_iterations is not None and iterations >= max_iterations:
            self.stopped = "iteration limit"
        return self.should_stop() or self.stopped is not None

    def is_overdue(self) -> bool:
        """Whether the moment for wrapping up, after a request to stop, has passed too."""
        if self.should_stop():
            self._wrap_up_by = min(self._wrap_up_by, time.monotonic() + _WRAP_UP_SECONDS)
        return time.monotonic() > self._wrap_up_by

    @property
    def is_shared(self) -> bool:
        """Whether a search should come in parts, for workers or for a checkpoint."""
        return bool(self.workers or self.checkpoint)

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def progress(self, message: str) -> None:
        if self.observer.on_progress:
            self.observer.on_progress(message)

    @property
    def tracing(self) -> bool:
        return self.trace and len(self.steps) < MAX_TRACE_STEPS

    def step(self, kind: str, /, **facts: Any) -> None:
        """Record a step for --trace. Steps of one kind become a table with a column per fact.

        A fact is text, a number, a list of those, or a mapping from labels to numbers.
        """
        if self.tracing:
            self.steps.append({"step": kind, **facts})
