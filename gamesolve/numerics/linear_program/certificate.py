"""Prove a vertex of an implicit program optimal in exact numbers, or pivot on to one that is.

The proof is a pair of exact values and duals that satisfy every row and price out every column.
Floats clear the rows and columns where a bound on their rounding allows it.
"""

from collections.abc import Callable

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Bools, Exacts, Floats, Ints, Stop
from gamesolve.numerics.lifting import sparse_product
from gamesolve.numerics.linear_program.program import (
    NOTHING,
    Basis,
    ImplicitProgram,
    LinearProgram,
    Round,
    Solution,
    Vertex,
    Watcher,
    everything,
)
from gamesolve.numerics.linear_program.simplex import maximise_exactly
from gamesolve.numerics.rationals import over_common_denominator
from gamesolve.numerics.stopping import Stopped, poll

_ENTRIES_AT_ONCE = 100_000
_FEWEST_ADDED = 32
_SMALLEST_TRUSTED, _LARGEST_TRUSTED = 1e-150, 10**150


def prove_optimum(
    program: ImplicitProgram, start: Basis | None, stop: Stop, watch: Watcher
) -> Vertex:
    """The exact optimum. Without a `start`, the program must be small: it is solved whole."""
    seed = start or everything(program)
    rows = np.union1d(program.core.rows, seed.rows)
    columns = np.union1d(program.core.columns, seed.columns)
    columns = columns[program.allowed[columns]]
    while True:
        local = start and start.within(rows, columns)
        costs, equalities = program.exact_costs(columns), program.equalities[rows]
        part = LinearProgram(costs, *program.exact_rows(rows, columns), equalities)
        solution = maximise_exactly(part, local, stop)
        start = Basis(rows[solution.basis.rows], columns[solution.basis.columns])
        values, priced = solution.values[solution.basis.columns], solution.duals.nonzero()[0]
        feasible = solution.status == "optimal"
        try:
            if solution.status == "stopped":
                raise Stopped
            broken = (
                _broken_rows(program, start.columns, values, rows, stop) if feasible else NOTHING
            )
            gaining, tied = _price(program, rows, solution, stop)
        except Stopped:
            return Vertex("stopped", start, values, NOTHING, NOTHING)
        count = max(_FEWEST_ADDED, len(values))
        broken, gaining = broken[:count], gaining[:count]
        vertex = Vertex(solution.status, start, values, tied, rows[priced])
        watch(Round(True, (len(rows), len(columns)), solution.pivots, vertex, broken, gaining))
        if not len(broken) and not len(gaining):
            return vertex
        rows, columns = np.union1d(rows, broken), np.union1d(columns, gaining)


def _broken_rows(
    program: ImplicitProgram, columns: Ints, values: Exacts, satisfied: Ints, stop: Stop
) -> Ints:
    """The rows that the values break, the worst first."""
    used = values.nonzero()[0]
    columns, floats = columns[used], _to_floats(values[used])
    with np.errstate(all="ignore"):
        excess = program.row_values(floats, columns) - program.limits
        doubt = _rounding(len(used)) * (np.abs(floats).sum() + 1) * program.row_sizes
    doubtful = ~(excess < -doubt) | program.equalities
    doubtful[satisfied] = False
    weights, total = over_common_denominator(values[used])

    def exact_excess(rows: Ints) -> Exacts:
        return _scaled_product(np.column_stack(program.exact_rows(rows, columns)), weights, -total)

    rows, signs = _exact_signs(doubtful, excess, exact_excess, len(used), stop)
    broken: Bools = (signs > 0) | (program.equalities[rows] & (signs != 0))
    return rows[broken]


def _price(
    program: ImplicitProgram, rows: Ints, solution: Solution, stop: Stop
) -> tuple[Ints, Ints]:
    """The columns that would gain, the best first, and those that would break even.

    Where the duals prove the part infeasible, costs do not count: a gaining column may mend it.
    """
    with_costs, priced = solution.status == "optimal", solution.duals.nonzero()[0]
    rows, duals, denominator = rows[priced], solution.duals[priced], solution.dual_denominator
    floats = np.zeros(len(program.limits))
    floats[rows] = _to_floats(duals * (program.row_units(rows) / program.cost_unit), denominator)
    with np.errstate(all="ignore"):
        profits = with_costs * program.costs - program.column_prices(floats)
        size = (np.abs(floats[rows]) + _SMALLEST_TRUSTED) @ program.row_sizes[rows]
        doubt = _rounding(len(rows)) * (size + with_costs * program.cost_size)
    weights, total = over_common_denominator(duals)

    def exact_profits(columns: Ints) -> Exacts:
        block, _ = program.exact_rows(rows, columns)
        matrix = np.column_stack([block.T, program.exact_costs(columns)])
        return _scaled_product(matrix, -weights, total * denominator * with_costs)

    doubtful = ~(profits < -doubt) & program.allowed
    columns, signs = _exact_signs(doubtful, profits, exact_profits, len(rows), stop)
    return columns[signs > 0], np.sort(columns[signs == 0])


def _exact_signs(
    doubtful: Bools, estimates: Floats, evaluate: Callable[[Ints], Exacts], terms: int, stop: Stop
) -> tuple[Ints, Ints]:
    """Doubtful positions, highest estimate first, with signs: all, or up to a positive batch."""
    positions = np.flatnonzero(doubtful)
    positions = positions[np.argsort(-estimates[positions], kind="stable")]
    signs = np.zeros(len(positions), dtype=np.int64)
    count = _ENTRIES_AT_ONCE // (terms + 4) + 1
    for first in range(0, len(positions), count):
        poll(stop)
        batch = slice(first, first + count)
        signs[batch] = np.sign(evaluate(positions[batch]))
        if signs[batch].max() > 0:
            return positions[: batch.stop], signs[: batch.stop]
    return positions, signs


def _scaled_product(matrix: Exacts, weights: Exacts, last_weight: int) -> Exacts:
    """A positive multiple of the product of a matrix of fractions with integer weights."""
    used = matrix.nonzero()
    integers = np.zeros(matrix.shape, dtype=object)
    integers[used] = over_common_denominator(matrix[used])[0]
    return sparse_product(integers, np.array([*weights, last_weight], dtype=object))


def _rounding(terms: int) -> float:
    return (2 * terms + 64) * EPSILON


def _to_floats(values: Exacts, denominator: int = 1) -> Floats:
    """A value too large for safe products becomes NaN, which leaves everything in doubt."""
    ratios = [(value.numerator, value.denominator * denominator) for value in values]
    return np.array(
        [top / bottom if abs(top) < bottom * _LARGEST_TRUSTED else np.nan for top, bottom in ratios]
    )
