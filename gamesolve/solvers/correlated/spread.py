"""The equilibrium of maximum entropy."""

from itertools import count

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats, Ints, spread
from gamesolve.numerics.entropy import Watch, entropy, maximise_entropy
from gamesolve.numerics.entropy_precise import BEARABLE_HEIGHT, fits, maximise_precisely
from gamesolve.solvers.correlated.incentives import Incentives
from gamesolve.solvers.correlated.optimum import Optimum, independent_play
from gamesolve.solvers.zero_sum.lp import lp
from gamesolve.solvers.zero_sum.value import is_duel


def most_spread_out(game: Game, run: Run, concept: Concept) -> Optimum:
    if is_duel(game):
        # Both marginals must be optimal strategies, and independence adds the most entropy.
        result = lp(game, run, objective="entropy", exact=False)
        point = independent_play(*result.equilibria[0].strategies)
        steps = result.stats.get("newton_steps", 0)
        return Optimum(point, result.status == "solved", {"iterations": steps})
    narrowed, watch = _Narrowed(Incentives(game, concept), run), _watcher(run)
    spread = maximise_entropy(narrowed, run.should_stop, watch)
    if not (spread.converged or run.should_stop()) and fits(narrowed.shape, BEARABLE_HEIGHT):
        matrix = narrowed.incentives.exact_block(narrowed.rows, narrowed.cells)
        spread = maximise_precisely(matrix, run.should_stop, watch)
    if not spread.converged:
        run.stopped = run.stopped or "iteration limit"
    point = Joint.from_tensor(narrowed.on_all(spread.probabilities).reshape(game.shape))
    return Optimum(point, not run.stopped, {"iterations": spread.steps})


class _Narrowed:
    """The incentives without dominated cells, whose probabilities would take long to vanish."""

    def __init__(self, incentives: Incentives, run: Run) -> None:
        self.incentives, possible = incentives, np.ones(incentives.shape[1], dtype=bool)
        self.rows = np.flatnonzero(incentives.narrow(possible, run.should_stop))
        self.cells = np.flatnonzero(possible)
        self.shape = len(self.rows), len(self.cells)

    def on_all(self, values: Floats) -> Floats:
        size = self.incentives.shape[1]
        return values if len(values) == size else spread(values, self.cells, size)

    def row_values(self, values: Floats) -> Floats:
        return self.incentives.row_values(self.on_all(values))[self.rows]

    def column_prices(self, duals: Floats) -> Floats:
        on_all_rows = spread(duals, self.rows, self.incentives.shape[0])
        return self.incentives.column_prices(on_all_rows)[self.cells]

    def block(self, rows: Ints, columns: Ints) -> Floats:
        block = self.incentives.block(self.rows[rows], self.cells[columns])
        matrix = np.zeros((len(rows), len(columns)))
        matrix[block.rows, block.columns] = block.values
        return matrix


def _watcher(run: Run) -> Watch:
    numbers = count(1)

    def watch(chances: Floats, violation: float) -> None:
        number = next(numbers)
        run.progress(f"Newton step {number}: violation {violation:.1e}")
        if run.tracing:
            run.step("Newton step", number=number, entropy=entropy(chances), violation=violation)

    return watch
