"""One call of a solver: its tolerance, its deadline, and where its progress and steps go."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

StopReason = Literal["time limit", "iteration limit", "interrupted"]

MAX_TRACE_STEPS = 2_000
_WRAP_UP_SECONDS = 0.4


@dataclass
class Observer:
    """The outside world, as a solver sees it. Whoever catches Ctrl-C sets `interrupted`."""

    on_progress: Callable[[str], None] | None = None
    interrupted: bool = False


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

    def is_overdue(self) -> bool:
        """Whether the moment for wrapping up, after a request to stop, has passed too."""
        if self.should_stop():
            self._wrap_up_by = min(self._wrap_up_by, time.monotonic() + _WRAP_UP_SECONDS)
        return time.monotonic() > self._wrap_up_by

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
