"""What a search over supports shows of itself: its progress, its trace and its limits."""

import math

from gamesolve.model.game import Game
from gamesolve.model.run import Run
from gamesolve.numerics.enumeration.face import members
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import Subtree
from gamesolve.numerics.enumeration.search import Outcome

_OUTCOMES: dict[Outcome, str] = {
    "impossible": "impossible",
    "no better": "no better",
    "branch": "split",
    "leaf": "equilibrium",
}


class SearchLog:
    def __init__(
        self, game: Game, run: Run, max_iterations: int | None, budget: float = math.inf
    ) -> None:
        self.game, self.run = game, run
        self.found = 0
        self.halted = False
        self.meter = Meter(self._should_stop, budget, max_iterations or math.inf)

    def is_listening(self) -> bool:
        return self.run.tracing

    def see(self, subtree: Subtree, outcome: Outcome) -> None:
        if self.run.tracing:
            self.run.step(
                "support",
                node=self.meter.nodes,
                played=self._names(subtree.used),
                unplayed=self._names(subtree.unused),
                outcome=_OUTCOMES[outcome],
            )

    def record_halt(self) -> None:
        """Say why the meter ended the search, unless it was the budget of work."""
        self.halted = True
        if not self.run.stopped and self.meter.nodes >= self.meter.most_nodes:
            self.run.stopped = "iteration limit"

    def _should_stop(self) -> bool:
        if self.meter.nodes > 1:
            self.run.progress(f"{self.meter.nodes:,} nodes searched, {self.found:,} equilibria")
        return self.run.should_stop()

    def _names(self, labels: int) -> str:
        """The first player's actions, then the second's: "top, middle; left"."""
        rows = self.game.shape[0]
        masks = labels & (1 << rows) - 1, labels >> rows
        return "; ".join(
            ", ".join(names[action] for action in members(mask)) or "-"
            for names, mask in zip(self.game.actions, masks, strict=True)
        )
