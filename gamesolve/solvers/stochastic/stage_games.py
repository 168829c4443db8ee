"""An equilibrium of every state's stage game, again and again as the values change."""

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import EPSILON, Bools, Floats
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.segments import maxima, normalised, repeated, sums
from gamesolve.numerics.markov.stages import minimax_stages, nash_stages, nearest_stages

# Interpreted steps for each payoff of a small stage game.
_WORK_PER_CELL = 60
# The kernels' dense pivots lose to the whole solvers on a state with more cells than this.
_MOST_KERNEL_CELLS = 10_000
_FINEST_TOLERANCE = 1e-13
_SWAMPING = 1e3  # in units of the payoff scale


class StageGames:
    """Each state starts from its last answer. A state that the kernel misses gets a full solver."""

    def __init__(self, layout: Layout, run: Run, zero_sum: bool, accuracy: float) -> None:
        self.layout, self.run, self.zero_sum, self.accuracy = layout, run, zero_sum, accuracy
        self.policy = layout.uniform()
        self._used = np.zeros(layout.slots, dtype=np.bool_)
        self._kernel = minimax_stages if zero_sum else nash_stages
        self._most_cells = int(np.diff(layout.cell_starts).max())

    def expect(self, sweeps: int) -> None:
        """Compile at once where that many sweeps are worth it."""
        self._kernel.for_work(sweeps * self.layout.cells * _WORK_PER_CELL)

    def stay_near(self) -> None:
        """From now on, prefer the equilibrium that upsets the other states least."""
        if self.layout.players == 2:
            self._kernel = nearest_stages

    def forget(self) -> None:
        """Start afresh, so that no equilibrium is kept where a better one has appeared."""
        self._used[:] = False

    def solve(self, payoffs: Floats) -> Floats:
        """The values by player and state, from payoffs by player and cell. Sets `policy`."""
        layout = self.layout
        values, is_missed = self._assess(payoffs, self._sweep(payoffs))
        if is_missed.any() and np.ptp(payoffs) > _SWAMPING:
            values, is_missed = self._assess(
                payoffs, self._sweep_capped(payoffs, values, is_missed)
            )
        for state in np.flatnonzero(is_missed).tolist():
            slots, shape = layout.slots_of(state), layout.sizes[state]
            tensors = payoffs[:, layout.cells_of(state)].reshape(-1, *shape)
            self.policy[slots] = stage_strategies(tensors, self.run, self.zero_sum)
            self._used[slots] = self.policy[slots] > 0
        return self._assess(payoffs, is_missed)[0] if is_missed.any() else values

    def _sweep_capped(self, payoffs: Floats, values: Floats, is_missed: Bools) -> Bools:
        """Penalties swamp the pivots, and a smaller one deters as well. Redoes missed states."""
        kept, starts = self.policy.copy(), self.layout.cell_starts
        relative = payoffs - repeated(values, starts)
        ordinary = np.abs(relative) * (np.abs(relative) < _SWAMPING)
        caps = repeated(1 + 2 * maxima(ordinary, starts), starts)
        solved = self._sweep(np.ascontiguousarray(relative.clip(-caps, caps)))
        self.policy = np.where(repeated(is_missed, self.layout.slot_starts), self.policy, kept)
        self._used = self.policy > 0
        return solved | ~is_missed

    def _sweep(self, payoffs: Floats) -> Bools:
        layout, solved = self.layout, np.zeros(self.layout.states, dtype=np.bool_)
        if self._most_cells > _MOST_KERNEL_CELLS:
            return solved
        sweep = self._kernel.for_work(layout.cells * _WORK_PER_CELL)
        step = self._kernel.steps_per_call(self._most_cells * _WORK_PER_CELL)
        for first in range(0, layout.states, step):
            tables = (layout.sizes[first:], layout.cell_starts[first:], layout.slot_starts[first:])
            sweep(payoffs, *tables, self._used, self.policy, solved[first : first + step])
        with np.errstate(invalid="ignore"):
            self.policy = np.nan_to_num(normalised(self.policy, layout.block_starts))
        return solved

    def _assess(self, payoffs: Floats, solved: Bools) -> tuple[Floats, Bools]:
        """Each player's value in each state, and the states that are not in equilibrium."""
        layout = self.layout
        earned = layout.action_values(self.policy, payoffs)
        values = sums(self.policy * earned, layout.block_starts)
        losses = maxima(earned, layout.block_starts) - values
        gains = losses > self.accuracy + 64 * EPSILON * (1 + np.abs(values))
        shape = (layout.states, -1)
        return values.reshape(shape).T, ~solved | gains.reshape(shape).any(axis=1)


def stage_strategies(tensors: Floats, run: Run, zero_sum: bool) -> Floats:
    """One equilibrium, player after player; equal chances if the run is stopped first."""
    if not run.should_stop():
        game = Game(
            tensors[0] if zero_sum else tensors, players=["P1"] if len(tensors) == 1 else None
        )
        for equilibrium in solve_stage(game, run, exact=False).equilibria:
            return np.concatenate(equilibrium.strategies)
    return np.concatenate([np.full(size, 1 / size) for size in tensors.shape[1:]])


def solve_stage(game: Game, run: Run, exact: bool | None) -> Result:
    quiet = Run(_FINEST_TOLERANCE, run.seed, run.deadline, observer=run.observer)
    if len(game.shape) != 2:
        from gamesolve.solvers.nash.many_players import find_one

        return find_one(game, quiet, exact=exact)
    if game.is_constant_sum:
        from gamesolve.solvers.zero_sum.lp import lp

        return lp(game, quiet, exact=exact)
    from gamesolve.solvers.nash.lemke_howson import lemke_howson

    return lemke_howson(game, quiet, exact=exact)
