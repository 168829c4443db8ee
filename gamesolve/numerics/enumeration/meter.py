"""Count a search's work, and end the search from any depth when it must stop."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gamesolve.numerics.arrays import never
from gamesolve.numerics.stopping import Stopped

# A unit of work is one exact table entry updated, which takes about 100 ns.
_WORK_BETWEEN_POLLS = 20_000


@dataclass
class Meter:
    """The counts depend on the input alone, so a limit on them gives repeatable results."""

    should_stop: Callable[[], bool] = never
    most_work: float = math.inf
    most_nodes: float = math.inf
    work: int = 0
    nodes: int = 0
    _next_poll: int = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work >= self._next_poll:
            self._next_poll = self.work + _WORK_BETWEEN_POLLS
            if self.work > self.most_work or self.should_stop():
                raise Stopped

    def count_node(self) -> None:
        if self.nodes >= self.most_nodes:
            raise Stopped
        self.nodes += 1
