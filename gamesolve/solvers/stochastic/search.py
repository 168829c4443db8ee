"""What every method shares: the count of steps, and the best policy that was offered."""

from dataclasses import dataclass

import numpy as np

from gamesolve.analysis.stochastic_regret import MarkovAudit, audit
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import Floats, Stop, never


def wrap_up(game: StochasticGame, run: Run) -> Stop:
    """When the verifier is to settle for a bound. With a horizon it has none before it ends."""
    return never if game.horizon else run.is_overdue


@dataclass
class Search:
    game: StochasticGame
    run: Run
    max_iterations: int | None = None
    # Methods aim for this regret, as a fraction of the scale. Guessing fractions wants all digits.
    aim: float = 0.0
    iterations: int = 0
    best: MarkovAudit | None = None

    @property
    def is_solved(self) -> bool:
        return self.best is not None and self.best.passed

    def offer(self, policy: Floats) -> bool:
        return self.judge(policy).passed

    def judge(self, policy: Floats) -> MarkovAudit:
        """Verify a policy, and keep it if it is the best so far."""
        verdict = audit(
            self.game, np.atleast_2d(policy), self.run.tol, wrap_up(self.game, self.run)
        )
        if self.best is None or verdict.passed or verdict.shortfall < self.best.shortfall:
            self.best = verdict
        return verdict

    def count(self, progress: str) -> None:
        self.iterations += 1
        self.run.progress(f"step {self.iterations:,}: {progress}")

    def should_stop(self) -> bool:
        return self.run.should_stop_after(self.iterations, self.max_iterations)
