"""The optimal strategies of maximum entropy."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import EPSILON, Exacts, Floats, Ints, spread
from gamesolve.numerics.entropy import DenseInequalities, Spread, Watch, entropy, maximise_entropy
from gamesolve.numerics.entropy_precise import (
    BEARABLE_HEIGHT,
    QUICK_HEIGHT,
    fits,
    maximise_precisely,
)
from gamesolve.numerics.matrix_game.basis import Effort
from gamesolve.numerics.matrix_game.certify import make_exact
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.numerics.rationals import over_common_denominator
from gamesolve.solvers.objectives import Goal
from gamesolve.solvers.zero_sum.value import conclude_with_value

# In units of the payoff scale, and far above rounding: nearer actions stay in the running.
_CLEARLY_WORSE = 1e-7
_CLEARLY_INDEPENDENT = 1e-7
_CLEARLY_USED = 1e-10
# Beside larger payoffs than this, doubles can settle on a wrong answer.
_STEEP = 100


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
        if unfinished and not run.should_stop():
            run.stopped = "iteration limit"
        result = conclude_with_value(game, run, strategies, False, stats, unfinished)
        if result.status == "partial" and not unfinished:
            strategies = [_rounded_safely(game, strategies[p], p) for p in players]
            result = conclude_with_value(game, run, strategies, False, stats)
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
    numbers = count(1)

    def watch(chances: Floats, violation: float) -> None:
        number, name = next(numbers), game.players[player]
        run.progress(f"{name}'s entropy, Newton step {number}: violation {violation:.1e}")
        facts = {"number": number, "entropy": entropy(chances), "violation": violation}
        run.step("Newton step", player=name, **facts)

    own, opposing = optimal[player], optimal[1 - player]
    rescaled = game.rescaled[player]
    payoffs = np.moveaxis(rescaled.values, player, 0) * (rescaled.unit / min(game.scales))
    values = payoffs @ opposing
    # An optimal strategy uses only best replies to the other's, and ties all that the other uses.
    doubt = _CLEARLY_WORSE * (1 + abs(payoffs) @ opposing)
    usable = np.flatnonzero((values + doubt >= (values - doubt).max()) | (own > 0))
    shortfalls = (own @ payoffs).min() - payoffs[usable].T
    if _has_one_solution(shortfalls[opposing > _CLEARLY_USED]):
        return None
    if abs(shortfalls).max() <= _STEEP or not fits(shortfalls.shape, QUICK_HEIGHT):
        binding = shortfalls[shortfalls.max(axis=1) > 0]
        found = maximise_entropy(DenseInequalities(binding), run.should_stop, watch)
        if found.converged or run.should_stop() or not fits(shortfalls.shape, BEARABLE_HEIGHT):
            return _among_all(found, usable, len(own))
    return _from_exact_payoffs(game, run, player, watch)


def _from_exact_payoffs(game: Game, run: Run, player: int, watch: Watch) -> Spread | None:
    effort, size = Effort(run.should_stop), game.shape[player]
    proposal = solve_float_game(game.rescaled[0].values, effort=effort)
    solution = make_exact(game.numbers[0], game.rescaled[0], proposal, effort)
    if solution is None:
        return Spread(proposal.strategies[player], False, 0)
    integers, denominator = game.numbers[0].integers()
    top, bottom = (solution.value * denominator).as_integer_ratio()
    shortfalls = integers * bottom - top if player else top - integers.T * bottom
    opposing = over_common_denominator(solution.strategies[1 - player])[0]
    usable = np.flatnonzero(opposing @ shortfalls == 0)
    shortfalls = shortfalls[:, usable]
    if _rank(shortfalls[opposing > 0]) == len(usable) - 1:
        return None
    return _among_all(maximise_precisely(shortfalls, run.should_stop, watch), usable, size)


def _rounded_safely(game: Game, strategy: Floats, player: int) -> Floats:
    """Where huge payoffs cancel, the last digits must not favour the other's best replies."""
    replies = np.moveaxis(game.rescaled[1 - player].values, player, 1)
    values, doubts = replies @ strategy, 8 * EPSILON * abs(replies) @ strategy
    best = values + doubts >= (values - doubts).max()
    return np.asarray(strategy * (1 - 2 * EPSILON * np.sign(replies[best].sum(axis=0))))


def _among_all(found: Spread, usable: Ints, size: int) -> Spread:
    return replace(found, probabilities=spread(found.probabilities, usable, size))


def _rank(integers: Exacts) -> int:
    from flint import fmpz_mat

    return int(fmpz_mat(integers.tolist()).rank())


def _has_one_solution(ties: Floats) -> bool:
    """Whether `ties @ x = 0` and `sum(x) = 1` leave no freedom."""
    equations = np.vstack([ties, np.ones(ties.shape[1])])
    if len(equations) < equations.shape[1]:
        return False
    singular = np.linalg.svd(equations, compute_uv=False)
    return bool(singular[-1] > _CLEARLY_INDEPENDENT * singular[0])
