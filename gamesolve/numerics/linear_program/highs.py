"""HiGHS' simplex method on a program that may grow between solves, each from the last basis."""

from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Floats, Ints, Stop, never
from gamesolve.numerics.linear_program.program import Basis, LinearProgram, Solution, Status

# HiGHS refuses entries of 1e15 and loses its way well before. Larger ones are cut to this size.
LARGEST_ENTRY = 1e9

_PIVOTS_PER_VARIABLE = 8
_WIDEST_FOR_COLD_SIMPLEX = 3_000
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
    "ipm_iteration_limit": 200,
}
_STATUSES: dict[str, Status] = {
    "kOptimal": "optimal",
    "kInfeasible": "infeasible",
    "kUnbounded": "unbounded",
    "kInterrupt": "stopped",
}


class Model:
    """A program of floats whose ordinary entries are near 1. Its answers are proposals."""

    def __init__(self, program: LinearProgram, stop: Stop = never) -> None:
        import highspy

        self._highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        for callback in (self._highs.cbSimplexInterrupt, self._highs.cbIpmInterrupt):
            callback.subscribe(lambda event: event.interrupt(stop()))
        self.add_columns(program.costs, program.matrix[:0])
        self.add_rows(program.matrix, program.limits, program.equalities)

    def add_rows(self, block: Floats, limits: Floats, equalities: Bools) -> None:
        upper = _cut(limits)
        self._highs.addRows(
            len(upper), np.where(equalities, upper, -np.inf), upper, *_packed(block)
        )

    def add_columns(self, costs: Floats, block: Floats) -> None:
        count = len(costs)
        bounds = np.zeros(count), np.full(count, np.inf)
        self._highs.addCols(count, _cut(costs), *bounds, *_packed(block.T))

    def delete_rows(self, rows: Ints) -> None:
        """The basis survives if none of the rows is tight in it."""
        self._highs.deleteRows(len(rows), rows.astype(np.int32))

    def set_cost(self, column: int, cost: float) -> None:
        self._highs.changeColCost(column, cost)

    def set_bounds(self, column: int, lower: float, upper: float) -> None:
        self._highs.changeColBounds(column, lower, upper)

    def start_from(self, guess: Basis) -> None:
        """HiGHS completes a guess that is singular or not square."""
        from highspy import HighsBasis, HighsBasisStatus

        columns = [HighsBasisStatus.kLower] * self._highs.getNumCol()
        rows = [HighsBasisStatus.kBasic] * self._highs.getNumRow()
        for column in guess.columns.tolist():
            columns[column] = HighsBasisStatus.kBasic
        for row in guess.rows.tolist():
            rows[row] = HighsBasisStatus.kUpper
        basis = HighsBasis()
        basis.col_status, basis.row_status, basis.alien = columns, rows, True
        self._highs.setBasis(basis)

    def maximise(self) -> Solution:
        from highspy import HighsBasisStatus, ObjSense

        highs = self._highs
        highs.changeObjectiveSense(ObjSense.kMaximize)
        large = highs.getNumCol() > _WIDEST_FOR_COLD_SIMPLEX
        pivots = self._run("ipm" if large and not highs.getBasis().valid else "simplex")
        if highs.getModelStatus().name not in _STATUSES:
            # On a degenerate program the simplex method can stall; an interior point cannot.
            highs.clearSolver()
            pivots += self._run("ipm")
        solution, basis = highs.getSolution(), highs.getBasis()
        basic = int(HighsBasisStatus.kBasic)
        return Solution(
            _STATUSES.get(highs.getModelStatus().name, "failed"),
            np.array(solution.col_value) if solution.value_valid else np.zeros(highs.getNumCol()),
            np.array(solution.row_dual) if solution.dual_valid else np.zeros(highs.getNumRow()),
            Basis(
                np.flatnonzero(_codes(basis.row_status) != basic),
                np.flatnonzero(_codes(basis.col_status) == basic),
            ),
            pivots,
        )

    def _run(self, solver: str) -> int:
        highs = self._highs
        size = highs.getNumRow() + highs.getNumCol()
        highs.setOptionValue("solver", solver)
        highs.setOptionValue("simplex_iteration_limit", _PIVOTS_PER_VARIABLE * (size + 100))
        highs.run()
        return max(0, int(highs.getInfo().simplex_iteration_count))


def _cut(values: Floats) -> Floats:
    return np.clip(values, -LARGEST_ENTRY, LARGEST_ENTRY)


def _codes(statuses: list[Any]) -> Array:
    return np.fromiter(map(int, statuses), dtype=np.int64, count=len(statuses))


def _packed(block: Floats) -> tuple[int, Array, Array, Floats]:
    """The non-zero entries row by row: their count, each row's start, positions and values."""
    rows, columns = block.nonzero()
    starts = np.searchsorted(rows, np.arange(len(block)))
    return len(rows), starts.astype(np.int32), columns.astype(np.int32), _cut(block[rows, columns])
