"""The self-dual parametric simplex method (Dantzig 1963), which starts from any basis.

The column player minimises v subject to `matrix @ y + slack = v` and `sum(y) = 1`. Variable k is
the slack of row k, or for larger k a column's probability. The table is a dictionary as in
`pivoting`, with two rows and two columns after those of the variables:

    [-1] the costs (the row player's probabilities and slacks), and the right-hand side
    [-2] a perturbation of each, positive at the start

With enough of the perturbation added, any basis is optimal. Each pivot lets less of it do, until
none is needed. The perturbation is irregular, so ties in the game cause no ties in the ratios.
"""

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.pivoting import pivot

# Both suit payoffs whose typical size is 1.
FEASIBLE = 1e-12
SMALLEST_PIVOT = 1e-9

_GOLDEN = 0.6180339887498949
# In interpreted steps: NumPy updates this many cells in the time of one.
_CELLS_PER_STEP = 100


def perturb(table: Floats) -> None:
    """Fill in the perturbations with irregular numbers from 1 to 2."""
    rows, columns = table.shape[0] - 2, table.shape[1] - 2
    for row in range(rows):
        table[row, -2] = 1 + (row + 1) * (row + 1) * _GOLDEN % 1
    for column in range(columns):
        table[-2, column] = 1 + (rows + column + 1) * (rows + column + 1) * _GOLDEN % 1


def choose_pivot(table: Floats) -> tuple[int, int]:
    """The next row and column. Both are -1 at the optimum; one is if nothing can be exchanged."""
    row, row_level = _first_to_fail(table[:-2, -1], table[:-2, -2])
    column, column_level = _first_to_fail(table[-1, :-2], table[-2, :-2])
    if row >= 0 and row_level >= column_level:
        return row, _first_to_block(table[-1, :-2], table[-2, :-2], row_level, table[row, :-2], -1)
    if column >= 0:
        entries = table[:-2, column]
        return _first_to_block(table[:-2, -1], table[:-2, -2], column_level, entries, 1), column
    return -1, -1


def _first_to_fail(values: Floats, perturbation: Floats) -> tuple[int, float]:
    """The value that turns negative first as the perturbation shrinks, and at what level."""
    first, highest = -1, 0.0
    for index in range(len(values)):
        if values[index] < -FEASIBLE:
            level = -values[index] / max(perturbation[index], FEASIBLE)
            if level > highest:
                first, highest = index, level
    return first, highest


def _first_to_block(
    values: Floats, perturbation: Floats, level: float, entries: Floats, sign: float
) -> int:
    first, nearest = -1, np.inf
    for index in range(len(values)):
        rate = sign * entries[index]
        if rate > SMALLEST_PIVOT:
            # The tolerance settles near ties in favour of the larger pivot.
            room = max(values[index] + level * perturbation[index], 0.0) + FEASIBLE
            if room < nearest * rate:
                first, nearest = index, room / rate
    return first


def run_simplex(table: Floats, basic: Ints, nonbasic: Ints, most_pivots: int) -> int:
    """Pivot in place, and return how often. Fewer than `most_pivots` means that it has ended."""
    for done in range(most_pivots):
        row, column = choose_pivot(table)
        if row < 0 or column < 0:
            return done
        pivot(table, row, column)
        basic[row], nonbasic[column] = nonbasic[column], basic[row]
    return most_pivots


_KERNEL = Kernel(run_simplex)


def advance(table: Floats, basic: Ints, nonbasic: Ints, most_pivots: int) -> tuple[int, bool]:
    """A short spell of `run_simplex`: the number of pivots, and whether it has ended.

    Until Numba is worth its import, NumPy does the same arithmetic.
    """
    allowed = min(most_pivots, _KERNEL.steps_per_call(_pivot_work(table)))
    if _KERNEL.compiled is not None:
        done = _KERNEL.compiled(table, basic, nonbasic, allowed)
    else:
        done = _run_by_numpy(table, basic, nonbasic, allowed)
        _KERNEL.for_work(done * _pivot_work(table))
    return done, done < allowed


def _pivot_work(table: Floats) -> int:
    if _KERNEL.compiled is not None:
        return table.size
    return 3 * sum(table.shape) + table.size // _CELLS_PER_STEP


def _run_by_numpy(table: Floats, basic: Ints, nonbasic: Ints, most_pivots: int) -> int:
    for done in range(most_pivots):
        row, column = choose_pivot(table)
        if row < 0 or column < 0:
            return done
        factors = table[:, column].copy()
        table[:, column], table[row, column] = 0, 1
        table[row] *= 1 / factors[row]
        factors[row] = 0
        table -= factors[:, None] * table[row]
        basic[row], nonbasic[column] = nonbasic[column], basic[row]
    return most_pivots
