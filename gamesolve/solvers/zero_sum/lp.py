"""The value and optimal strategies of a constant-sum game, by linear programming."""

import math

from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.matrix_game.basis import Basis, Effort
from gamesolve.numerics.matrix_game.exact import make_exact
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.solvers.zero_sum.value import conclude_with_value, require_constant_sum, wants_exact


def lp(
    game: Game, run: Run, *, exact: Exact = None, max_iterations: MaxIterations = None
) -> Result:
    """Find the value and optimal strategies of a two-player constant-sum game.

    Solves the game's linear program. --max-iterations counts pivots.

    $ gamesolve lp games/rps.yaml
    """
    require_constant_sum(game, "lp")

    def stop() -> bool:
        run.progress(f"{effort.warm_up_rounds:,} warm-up rounds, {effort.pivots:,} pivots")
        return run.should_stop()

    def record(arithmetic: str, basis: Basis) -> None:
        pass

    effort = Effort(stop, max_iterations or math.inf, record if run.trace else None)

    def concluded(unfinished: bool = False) -> Result:
        if effort.pivots >= effort.max_pivots:
            run.stopped = run.stopped or "iteration limit"
        stats = {"iterations": effort.pivots}
        if effort.warm_up_rounds:
            stats["warm_up_rounds"] = effort.warm_up_rounds
        return conclude_with_value(game, run, found.strategies, exact, stats, unfinished)

    found = solve_float_game(game.rescaled[0].values, effort=effort)
    if not wants_exact(exact, found.strategies):
        result = concluded()
        if result.status == "solved" or run.stopped:
            return result
    proven = None if stop() else make_exact(game.numbers[0], game.rescaled[0], found, effort)
    found = proven or found
    return concluded(unfinished=proven is None and exact is True)
