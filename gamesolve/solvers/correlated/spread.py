"""The equilibrium of maximum entropy."""

from itertools import count

from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.entropy import (
    DenseInequalities,
    Inequalities,
    Spread,
    entropy,
    maximise_entropy,
)
from gamesolve.solvers.correlated.incentives import Incentives, Payoffs
from gamesolve.solvers.correlated.optimum import Optimum, independent_play
from gamesolve.solvers.zero_sum.lp import lp


def most_spread_out(game: Game, run: Run, concept: Concept) -> Optimum:
    if len(game.shape) == 2 and game.is_constant_sum:
        # Both marginals must be optimal strategies, and independence adds the most entropy.
        spreads = [_maximise(run, conditions) for conditions in _optimality_conditions(game, run)]
        point = independent_play(*(spread.probabilities for spread in spreads))
    else:
        spreads = [_maximise(run, Incentives(game, concept))]
        point = Joint.from_tensor(spreads[0].probabilities.reshape(game.shape))
    converged = all(spread.converged for spread in spreads) and not run.stopped
    if not converged:
        run.stopped = run.stopped or "iteration limit"
    return Optimum(point, converged, {"iterations": sum(spread.steps for spread in spreads)})


def _optimality_conditions(game: Game, run: Run) -> list[DenseInequalities]:
    """For each player of a constant-sum game: no reply holds them below the value."""
    silent = Run(tol=run.tol, deadline=run.deadline, observer=run.observer)
    strategies = lp(game, silent).equilibria[0].strategies
    run.should_stop()
    conditions = []
    for player, strategy in enumerate(strategies):
        payoffs = Payoffs(game, player)
        by_reply = payoffs.stretch * payoffs.by_action.T
        conditions.append(DenseInequalities((by_reply @ strategy).min() - by_reply))
    return conditions


def _maximise(run: Run, conditions: Inequalities) -> Spread:
    numbers = count(1)

    def watch(chances: Floats, violation: float) -> None:
        number = next(numbers)
        run.progress(f"Newton step {number}: violation {violation:.1e}")
        if run.tracing:
            run.step("Newton step", number=number, entropy=entropy(chances), violation=violation)

    return maximise_entropy(conditions, run.should_stop, watch)
