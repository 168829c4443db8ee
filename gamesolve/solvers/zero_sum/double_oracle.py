"""The `do` command: the double oracle method on a game that is written down."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from gamesolve.formats.profiles import parse_profile
from gamesolve.model.game import Game
from gamesolve.model.mixture import Mixture
from gamesolve.model.options import Exact, MaxIterations, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Number, is_exact
from gamesolve.numerics.matrix_game.basis import Effort, spread
from gamesolve.solvers.zero_sum.oracle import MatrixOracle
from gamesolve.solvers.zero_sum.restricted import RestrictedGame, Step
from gamesolve.solvers.zero_sum.value import (
    conclude_with_value,
    exact_allowance,
    require_constant_sum,
)


def double_oracle(
    game: Game,
    run: Run,
    *,
    start: Start = None,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Solve a two-player constant-sum game by the double oracle method.

    Solves the game of a few actions, adds each player's best reply, and repeats until the bounds
    on the value meet. It starts from the actions that --start uses, or else from the first.

    $ gamesolve do games/rps.yaml --start rock,rock --trace
    """
    require_constant_sum(game, "do")
    first = [[0], [0]]
    if start is not None:
        first = [np.flatnonzero(strategy).tolist() for strategy in parse_profile(game, start)]
    effort = Effort(run.should_stop, max_exact_work=exact_allowance(game, exact))
    restricted = RestrictedGame(MatrixOracle(game), first, effort)
    record = _Record(game, run, restricted, max_iterations or math.inf)
    slack = run.tol * min(game.scales)
    record.follow(restricted.steps(exact, slack))
    result = record.concluded(exact)
    if result.status == "partial" and record.met and record.may_go_on():
        # Rounding made the bounds seem to meet.
        effort.max_exact_work = math.inf
        record.follow(restricted.steps(True, slack))
        return record.concluded(exact)
    return result


class _Record:
    """The steps so far, and each player's mixture with the best guarantee."""

    def __init__(self, game: Game, run: Run, restricted: RestrictedGame[int], limit: float) -> None:
        self.game, self.run, self.restricted, self.limit = game, run, restricted, limit
        self.met = False
        self.steps: list[dict[str, Any]] = []
        self.best = [Mixture(held[:1], np.ones(1)) for held in restricted.actions]
        self.guarantees: list[Number] = [-math.inf, -math.inf]

    def may_go_on(self) -> bool:
        if len(self.steps) >= self.limit:
            self.run.stopped = "iteration limit"
            return False
        return not self.run.should_stop()

    def follow(self, steps: Iterable[Step[int]]) -> None:
        self.met = False
        for step in steps:
            self.met = not any(step.added)
            for player, guarantee in enumerate((step.lower, -step.upper)):
                if self.met or guarantee >= self.guarantees[player]:
                    self.best[player], self.guarantees[player] = step.mixtures[player], guarantee
            self._show(step)
            if self.met or not self.may_go_on():
                return

    def concluded(self, exact: bool | None) -> Result:
        strategies = [
            spread(mixture.weights, mixture.actions, size)
            for mixture, size in zip(self.best, self.game.shape, strict=True)
        ]
        if not all(map(is_exact, strategies)):
            strategies = [strategy.astype(np.float64) for strategy in strategies]
        sizes = [len(held) for held in self.restricted.actions]
        return conclude_with_value(
            self.game,
            self.run,
            strategies,
            exact,
            {"iterations": len(self.steps), "pivots": self.restricted.effort.pivots},
            unfinished=not self.met or (exact is True and not is_exact(strategies[0])),
            details={"actions_found": sizes, "steps": self.steps},
            notes=[self._summary(sizes)],
        )

    def _summary(self, sizes: list[int]) -> str:
        count = f"{len(self.steps):,} step{'' if len(self.steps) == 1 else 's'}"
        outcome = "met" if self.met else "had not met"
        return f"The bounds {outcome} after {count}, with {sizes[0]} and {sizes[1]} actions found."

    def _show(self, step: Step[int]) -> None:
        game, run = self.game, self.run
        lower, upper = step.lower, step.upper
        if game.sense == "cost":
            lower, upper = 0 - upper, 0 - lower
        self.steps.append({"size": step.sizes, "lower": float(lower), "upper": float(upper)})
        size = "x".join(map(str, step.sizes))
        run.progress(f"{size} restricted game, value from {float(lower):.6g} to {float(upper):.6g}")
        if run.tracing:
            rows, columns = (
                [names[action] for action in added]
                for names, added in zip(game.actions, step.added, strict=True)
            )
            run.step(
                "restricted game",
                iteration=len(self.steps),
                game=size,
                lower=lower,
                upper=upper,
                rows_added=rows,
                columns_added=columns,
            )
