"""Locate the optimum of a large program roughly, by products with its matrix alone.

This is the primal-dual hybrid gradient method with reflection, Halpern's anchor and restarts
(Lu and Yang, 2024).
"""

import numpy as np

from gamesolve.numerics.arrays import Floats, Stop
from gamesolve.numerics.linear_program.program import Basis, ImplicitProgram, largest

_POWER_STEPS = 20
_STEPS_BETWEEN_CHECKS = 50
_MOST_STEPS = 20_000
_STEPS_PER_COLUMN = 4
_SPARE = 0.3


class FirstOrder:
    def __init__(self, program: ImplicitProgram) -> None:
        self.program = program
        self.width = len(program.costs)
        # Values and duals share one vector. These bounds say which may be negative or positive.
        self.lowest = np.append(np.zeros(self.width), np.where(program.equalities, -np.inf, 0))
        self.point = np.zeros(len(self.lowest))
        self.weight = float(np.linalg.norm(program.costs)) + 1

    def locate(self, stop: Stop) -> tuple[Basis, Basis]:
        """The rows and columns that an optimum is likely to need, and a guess at its basis."""
        step, taken = 0.95 / self._norm(stop), 0
        while not stop():
            taken += self._run(step, max(_STEPS_BETWEEN_CHECKS, taken // 3), stop)
            used = np.count_nonzero(self.point[: self.width])
            if taken >= min(_MOST_STEPS, 200 + _STEPS_PER_COLUMN * used):
                break
        program = self.program
        values, duals = self.point[: self.width], self.point[self.width :]
        columns, rows = np.flatnonzero(values), np.flatnonzero(duals)
        profits = np.where(program.allowed, program.costs - program.column_prices(duals), -np.inf)
        excess = program.row_values(values) - program.limits
        excess[excess == 0] = -np.inf  # rows that only unused columns touch
        profits[columns], excess[rows] = -np.inf, -np.inf
        spare = int(_SPARE * len(columns)) + 1
        likely = Basis(
            np.append(rows, largest(excess, spare, -np.inf)),
            np.append(columns, largest(profits, spare, -np.inf)),
        )
        return likely, Basis(rows, columns)

    def _norm(self, stop: Stop) -> float:
        vector, norm = np.random.default_rng(0).random(self.width), 1.0
        for _ in range(_POWER_STEPS):
            if stop():
                break
            vector = self.program.column_prices(self.program.row_values(vector / norm))
            norm = float(np.linalg.norm(vector))
        return float(np.sqrt(norm))

    def _run(self, step: float, count: int, stop: Stop) -> int:
        """Take `count` steps from a new anchor, then balance the primal and dual step lengths."""
        program, width = self.program, self.width
        anchor, point, after = self.point, self.point.copy(), self.point.copy()
        primal_step, dual_step = step / self.weight * program.allowed, step * self.weight
        for taken in range(count):
            if stop():
                break
            profits = program.costs - program.column_prices(point[width:])
            np.maximum(point[:width] + primal_step * profits, 0, out=after[:width])
            excess = program.row_values(2 * after[:width] - point[:width]) - program.limits
            np.maximum(point[width:] + dual_step * excess, self.lowest[width:], out=after[width:])
            point = anchor + (taken + 1) / (taken + 2) * (2 * after - point - anchor)
        self.point = after
        self._balance(after - anchor)
        return count

    def _balance(self, move: Floats) -> None:
        primal, dual = np.linalg.norm(move[: self.width]), np.linalg.norm(move[self.width :])
        if primal > 1e-12 and dual > 1e-12:
            self.weight = float(np.sqrt(self.weight * dual / primal))
