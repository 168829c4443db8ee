"""Locate the optimum of a large program roughly, by products with its matrix alone.

This is the primal-dual hybrid gradient method with reflection, Halpern's anchor and restarts
(Lu and Yang, 2024). Between restarts only the likely rows and columns move: their part of the
matrix has a far smaller norm than the whole, which allows longer steps.
"""

from collections.abc import Iterator

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Stop
from gamesolve.numerics.linear_program.program import Basis, ImplicitProgram, largest

_PROBES = 8
_POWER_STEPS = 12
_SHORTEST_RUN = 50
_LONGEST_RUN = 400
_MOST_STEPS = 20_000
_STEPS_PER_COLUMN = 3
_SPARE = 0.2
_SETTLED = 1e-6


def locate_optimum(program: ImplicitProgram, stop: Stop) -> Iterator[tuple[int, Basis]]:
    """The steps so far, and ever better guesses at the rows and columns that an optimum needs."""
    search, taken = _Search(program, stop), 0
    while not stop():
        count = min(max(_SHORTEST_RUN, taken // 3), _LONGEST_RUN)
        before = search.values
        search.run(count)
        search.choose_moving()
        taken += count
        yield taken, Basis(np.flatnonzero(search.rows), np.flatnonzero(search.columns))
        used = int(np.count_nonzero(search.values))
        settled = used and np.abs(search.values - before).sum() < _SETTLED
        if settled or taken >= min(_MOST_STEPS, 200 + _STEPS_PER_COLUMN * used):
            return


class _Search:
    def __init__(self, program: ImplicitProgram, stop: Stop) -> None:
        self.program, self.stop = program, stop
        self.values, self.duals = np.zeros(len(program.costs)), np.zeros(len(program.limits))
        self.rows, self.columns = np.ones(len(self.duals), dtype=bool), program.allowed
        self.lowest_duals = np.where(program.equalities, -np.inf, 0)
        self.random = np.random.default_rng(0)
        squares = np.zeros(len(self.duals))
        for _ in range(_PROBES):
            if not stop():
                squares += program.row_values(self._probe()) ** 2 / _PROBES
        typical = np.median(squares[squares > 0]) if squares.any() else 1.0
        self.row_steps = typical / np.maximum(squares, typical)
        self.balance = float(np.linalg.norm(program.costs)) + 1

    def run(self, count: int) -> None:
        """Take `count` steps from a new anchor, then balance the primal and dual step lengths."""
        program, step = self.program, 0.9 / self._norm()
        primal_steps = step / self.balance * self.columns
        dual_steps = step * self.balance * self.row_steps * self.rows
        values, duals = first_values, first_duals = self.values, self.duals
        for taken in range(count):
            if self.stop():
                return
            profits = program.costs - program.column_prices(duals)
            self.values = np.maximum(values + primal_steps * profits, 0)
            reflected = 2 * self.values - values
            excess = program.row_values(reflected) - program.limits
            self.duals = np.maximum(duals + dual_steps * excess, self.lowest_duals)
            share = (taken + 1) / (taken + 2)
            values = first_values + share * (reflected - first_values)
            duals = first_duals + share * (2 * self.duals - duals - first_duals)
        primal = np.linalg.norm(self.values - first_values)
        dual = np.linalg.norm((self.duals - first_duals) / np.sqrt(self.row_steps))
        if primal > 1e-12 and dual > 1e-12:
            self.balance = float(np.sqrt(self.balance * dual / primal))

    def choose_moving(self) -> None:
        program = self.program
        profits = program.costs - program.column_prices(self.duals)
        self.columns = _likely(self.values, np.where(program.allowed, profits, -np.inf))
        excess = program.row_values(self.values) - program.limits
        # A row that only unused columns touch is tight, and says nothing.
        self.rows = _likely(self.duals, np.where(excess == 0, -np.inf, excess))
        self.rows[program.core.rows] = self.columns[program.core.columns] = True

    def _probe(self) -> Floats:
        return self.random.standard_normal(len(self.values)) * self.columns

    def _norm(self) -> float:
        """The norm of the moving part of the scaled matrix, by the power method."""
        vector, norm = self._probe(), 1.0
        for _ in range(_POWER_STEPS):
            if self.stop():
                break
            image = self.program.row_values(vector / norm) * self.row_steps * self.rows
            vector = self.program.column_prices(image) * self.columns
            norm = float(np.linalg.norm(vector)) or 1.0
        return float(np.sqrt(norm))


def _likely(current: Floats, urges: Floats) -> Bools:
    """The variables that are in use or want to be, and the nearest of the rest."""
    likely: Bools = (current != 0) | (urges > 0)
    spare = int(_SPARE * np.count_nonzero(likely)) + 8
    likely[largest(np.where(likely, -np.inf, urges), spare, -np.inf)] = True
    return likely
