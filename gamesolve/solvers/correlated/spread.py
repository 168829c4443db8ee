"""The equilibrium of maximum entropy."""

from itertools import count

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats, Ints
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
        narrowed = _Narrowed(Incentives(game, concept, run.should_stop), run)
        spreads = [_maximise(run, narrowed)]
        point = Joint.from_tensor(narrowed.on_all(spreads[0].probabilities).reshape(game.shape))
    converged = all(spread.converged for spread in spreads) and not run.stopped
    if not converged:
        run.stopped = run.stopped or "iteration limit"
    return Optimum(point, converged, {"iterations": sum(spread.steps for spread in spreads)})


class _Narrowed:
    """The incentives without dominated cells, whose probabilities would take long to vanish."""

    def __init__(self, incentives: Incentives, run: Run) -> None:
        self.incentives, possible = incentives, np.ones(incentives.shape[1], dtype=bool)
        self.rows = np.flatnonzero(incentives.narrow(possible, run.should_stop))
        self.cells = np.flatnonzero(possible)
        self.shape = len(self.rows), len(self.cells)

    def on_all(self, values: Floats) -> Floats:
        return _scattered(values, self.cells, self.incentives.shape[1])

    def row_values(self, values: Floats) -> Floats:
        return self.incentives.row_values(self.on_all(values))[self.rows]

    def column_prices(self, duals: Floats) -> Floats:
        on_all_rows = _scattered(duals, self.rows, self.incentives.shape[0])
        return self.incentives.column_prices(on_all_rows)[self.cells]

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.incentives.block(self.rows[rows], self.cells[columns])


def _scattered(values: Floats, places: Ints, size: int) -> Floats:
    if len(places) == size:
        return values
    scattered = np.zeros(size)
    scattered[places] = values
    return scattered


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
