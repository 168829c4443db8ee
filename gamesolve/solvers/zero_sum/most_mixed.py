"""The optimal strategies of maximum entropy."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.entropy import DenseInequalities, Spread, entropy, maximise_entropy
from gamesolve.numerics.matrix_game.basis import spread
from gamesolve.solvers.objectives import Goal
from gamesolve.solvers.zero_sum.value import conclude_with_value

# In units of the payoff scale, and far above rounding: nearer actions stay in the running.
_CLEARLY_WORSE = 1e-7
_CLEARLY_INDEPENDENT = 1e-7
_CLEARLY_USED = 1e-10


def with_most_entropy(game: Game, run: Run, optimum: Result, exact: bool | None) -> Result:
    """From a result of `lp`, which stands if it holds the only optimal strategies."""
    result, optimal = optimum, optimum.equilibria[0].strategies
    players = (0, 1) if optimum.status == "solved" else ()
    if found := {p: best for p in players if (best := most_mixed(game, run, optimal, p))}:
        if exact:
            raise NotApplicable(
                "this game has many optimal strategies, and those of maximum entropy need not "
                "be fractions",
                "Leave out --exact",
            )
        strategies = [found[p].probabilities if p in found else optimal[p] for p in players]
        stats = {**optimum.stats, "newton_steps": sum(best.steps for best in found.values())}
        unfinished = not all(best.converged for best in found.values())
        result = conclude_with_value(game, run, strategies, False, stats, unfinished)
        if result.status == "solved":
            result = replace(result, details=optimum.details, notes=optimum.notes[:1])
    goal, total = Goal("entropy", "entropy"), sum(map(entropy, result.equilibria[0].strategies))
    return replace(
        result,
        details={**result.details, **goal.details(total)},
        notes=(*result.notes, goal.note(game, total, optimal=result.status == "solved")),
    )


def most_mixed(game: Game, run: Run, optimal: Sequence[Floats], player: int) -> Spread | None:
    """The player's optimal strategy of maximum entropy; None if they have only the one given."""
    own, opposing = optimal[player], optimal[1 - player]
    rescaled = game.rescaled[player]
    payoffs = np.moveaxis(rescaled.values, player, 0) * (rescaled.unit / min(game.scales))
    values = payoffs @ opposing
    # An optimal strategy uses only best replies to the other's, and ties all that the other uses.
    usable = np.flatnonzero((values >= values.max() - _CLEARLY_WORSE) | (own > 0))
    shortfalls = (own @ payoffs).min() - payoffs[usable].T
    if _has_one_solution(shortfalls[opposing > _CLEARLY_USED]):
        return None
    numbers = count(1)

    def watch(chances: Floats, violation: float) -> None:
        number, name = next(numbers), game.players[player]
        run.progress(f"{name}'s entropy, Newton step {number}: violation {violation:.1e}")
        facts = {"number": number, "entropy": entropy(chances), "violation": violation}
        run.step("Newton step", player=name, **facts)

    binding = shortfalls[shortfalls.max(axis=1) > 0]
    found = maximise_entropy(DenseInequalities(binding), run.should_stop, watch)
    if not found.converged:
        run.stopped = run.stopped or "iteration limit"
    return Spread(spread(found.probabilities, usable, len(own)), found.converged, found.steps)


def _has_one_solution(ties: Floats) -> bool:
    """Whether `ties @ x = 0` and `sum(x) = 1` leave no freedom."""
    equations = np.vstack([ties, np.ones(ties.shape[1])])
    if len(equations) < equations.shape[1]:
        return False
    singular = np.linalg.svd(equations, compute_uv=False)
    return bool(singular[-1] > _CLEARLY_INDEPENDENT * singular[0])
