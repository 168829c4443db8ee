"""HiGHS' simplex method on a program that may grow between solves, each from the last basis."""

from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Floats, Ints, Stop, never
from gamesolve.numerics.linear_program.program import Basis, Block, LinearProgram, Solution, Status

# HiGHS refuses entries of 1e15 and loses its way well before. Larger ones are cut to this size.
LARGEST_ENTRY = 1e9

_PIVOTS_PER_VARIABLE = 8
# On a wider program an interior point is quicker, unless the optimum is only a few pivots away.
_WIDEST_FOR_COLD_SIMPLEX = 3_000
_TRIAL_PIVOTS = 1_000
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
        self.add_columns(program.costs, Block.of(program.matrix[:0]))
        self.add_rows(Block.of(program.matrix), program.limits, program.equalities)

    def add_rows(self, block: Block, limits: Floats, equalities: Bools) -> None:
        upper = _cut(limits)
        packed = _packed(len(upper), block.rows, block.columns, block.values)
        self._highs.addRows(len(upper), np.where(equalities, upper, -np.inf), upper, *packed)

    def add_columns(self, costs: Floats, block: Block) -> None:
        count = len(costs)
        bounds = np.zeros(count), np.full(count, np.inf)
        packed = _packed(count, block.columns, block.rows, block.values)
        self._highs.addCols(count, _cut(costs), *bounds, *packed)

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
        most_pivots = _PIVOTS_PER_VARIABLE * (highs.getNumRow() + highs.getNumCol() + 100)
        is_trial = highs.getNumCol() > _WIDEST_FOR_COLD_SIMPLEX and not highs.getBasis().valid
        pivots = self._run("simplex", _TRIAL_PIVOTS if is_trial else most_pivots)
        if highs.getModelStatus().name not in _STATUSES:
            # On a degenerate program the simplex method can stall; an interior point cannot.
            highs.clearSolver()
            pivots += self._run("ipm", most_pivots)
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

    def _run(self, solver: str, most_pivots: int) -> int:
        highs = self._highs
        highs.setOptionValue("solver", solver)
        highs.setOptionValue("simplex_iteration_limit", most_pivots)
        highs.run()
        return max(0, int(highs.getInfo().simplex_iteration_count))


def _cut(values: Floats) -> Floats:
    return np.clip(values, -LARGEST_ENTRY, LARGEST_ENTRY)


def _codes(statuses: list[Any]) -> Array:
    return np.fromiter(map(int, statuses), dtype=np.int64, count=len(statuses))


def _packed(
    count: int, lines: Ints, places: Ints, values: Floats
) -> tuple[int, Array, Array, Floats]:
    """The non-zero entries of `count` lines: their number, each line's start, places and values."""
    used = np.flatnonzero(values)
    used = used[np.argsort(lines[used] << 32 | places[used], kind="stable")]
    starts = np.searchsorted(lines[used], np.arange(count))
    return len(used), starts.astype(np.int32), places[used].astype(np.int32), _cut(values[used])
