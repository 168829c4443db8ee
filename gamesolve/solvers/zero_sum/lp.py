"""The value and optimal strategies of a constant-sum game, by linear programming."""

import math
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations, Option
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.matrix_game.basis import Basis, Effort, Solution
from gamesolve.numerics.matrix_game.certify import make_exact
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.solvers.zero_sum.value import (
    conclude_with_value,
    exact_allowance,
    require_constant_sum,
    wants_exact,
)

_LARGEST_BASIS_IN_TRACE = 16


def lp(
    game: Game,
    run: Run,
    *,
    objective: Annotated[
        Literal["entropy"] | None,
        Option("Pick the optimal strategies that are most spread out, which are unique."),
    ] = None,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Find the value and optimal strategies of a two-player constant-sum game.

    Solves the game's linear program. --max-iterations counts pivots.

    $ gamesolve lp games/rps.yaml --trace
    """
    require_constant_sum(game, "lp")
    if objective is not None:
        from gamesolve.solvers.zero_sum.most_mixed import with_most_entropy

        optimum = lp(game, run, exact=exact, max_iterations=max_iterations)
        return with_most_entropy(game, run, optimum, exact)

    def stop() -> bool:
        run.progress(", ".join(f"{n:,} {k.replace('_', ' ')}" for k, n in _stats(effort).items()))
        return run.should_stop()

    def concluded(found: Solution, unfinished: bool = False) -> Result:
        if effort.pivots >= effort.max_pivots:
            run.stopped = run.stopped or "iteration limit"
        return conclude_with_value(game, run, found.strategies, exact, _stats(effort), unfinished)

    effort = Effort(stop, max_iterations or math.inf)
    if run.trace:
        effort.on_basis = _Tracer(game, run, effort).record
    found = solve_float_game(game.rescaled[0].values, effort=effort)

    def in_fractions(allowance: float) -> Solution | None:
        effort.max_exact_work = allowance
        return None if stop() else make_exact(game.numbers[0], game.rescaled[0], found, effort)

    if wants_exact(exact, found.strategies) and (
        proven := in_fractions(exact_allowance(game, exact))
    ):
        return concluded(proven)
    result = concluded(found, unfinished=exact is True)
    if result.status == "partial" and not run.stopped:
        return concluded(in_fractions(math.inf) or found)
    return result


def _stats(effort: Effort) -> dict[str, int]:
    first = {"warm_up_rounds": effort.warm_up_rounds, "interior_steps": effort.interior_steps}
    return {"iterations": effort.pivots} | {name: count for name, count in first.items() if count}


class _Tracer:
    """Shows each basis as the actions that joined and left the supports."""

    def __init__(self, game: Game, run: Run, effort: Effort) -> None:
        self.game, self.run, self.effort = game, run, effort
        self.used = np.zeros(sum(game.shape), dtype=bool)
        self.names = [
            f"{player} {action}"
            for player, actions in zip(game.players, game.actions, strict=True)
            for action in actions
        ]

    def record(self, arithmetic: str, basis: Basis) -> None:
        if not self.run.tracing:
            return
        before, self.used = self.used, basis.mask(self.game.shape)
        if (before == self.used).all():
            return
        self.run.step(
            f"{arithmetic} pivot",
            **{"pivot" if arithmetic == "float" else "exact_pivot": self.effort.pivots},
            joins=[self.names[action] for action in np.flatnonzero(self.used & ~before)],
            leaves=[self.names[action] for action in np.flatnonzero(before & ~self.used)],
            support_size=len(basis.rows),
            value=self._value(basis),
        )

    def _value(self, basis: Basis) -> Fraction | None:
        """The payoff at which each side makes the other's support equally good."""
        size = len(basis.rows)
        if size > _LARGEST_BASIS_IN_TRACE:
            return None
        payoffs, denominator = self.game.integer_block(0, basis)
        system = Basis(np.arange(size), np.arange(size)).bordered(payoffs)
        solved = solve_integers(system, np.array([0] * size + [1], dtype=object))
        if solved is None:
            return None
        return self.game.sign * Fraction(solved[0][-1], solved[1] * denominator)
