"""Solve one small game after another inside a kernel, with no allocation."""

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.matrix_game.simplex import choose_pivot, perturb, run_simplex
from gamesolve.numerics.pivoting import pivot

_SAFE_PIVOT = 1e-6


def solve_small_game(
    matrix: Floats, used: Bools, strategies: Floats, table: Floats, basic: Ints, nonbasic: Ints
) -> float:
    """The value of an m x n game, or NaN if rounding defeats the method. Kernels may call this.

    `used` and `strategies` have m + n entries, rows first. `used` proposes a basis (all false will
    do) and receives the optimal one. The rest is scratch space: `table` of shape (m + 2, n + 2),
    `basic` of length m and `nonbasic` of length n.
    """
    rows, columns = matrix.shape
    unit = _load_dictionary(matrix, table, basic, nonbasic)
    _move_to_basis(used, table, basic, nonbasic)
    perturb(table)
    run_simplex(table, basic, nonbasic, 50 * (rows + columns))
    for row in range(rows):
        action = basic[row]
        used[action] = action >= rows
        strategies[action] = max(table[row, -1], 0.0) if used[action] else 0.0
    for column in range(columns):
        action = nonbasic[column]
        used[action] = action < rows
        strategies[action] = max(table[-1, column], 0.0) if used[action] else 0.0
    row, column = choose_pivot(table)
    value: float = matrix[0, 0] - unit * table[-1, -1]
    return value if row < 0 and column < 0 else np.nan


def _load_dictionary(matrix: Floats, table: Floats, basic: Ints, nonbasic: Ints) -> float:
    """The dictionary of the first row and column, for payoffs in the unit that is returned."""
    rows, columns = matrix.shape
    corner, unit = matrix[0, 0], 1e-300
    for row in range(rows):
        for column in range(columns):
            unit = max(unit, abs(matrix[row, column] - corner))
    for column in range(columns):
        nonbasic[column] = rows + column
        table[0, column], table[-2, column] = 1, 0
        table[-1, column] = (matrix[0, column] - corner) / unit
    for row in range(1, rows):
        basic[row] = row
        for column in range(columns):
            table[row, column] = (matrix[row, column] - matrix[row, 0]) / unit - table[-1, column]
        table[row, 0], table[row, -2], table[row, -1] = -1, 0, (corner - matrix[row, 0]) / unit
    basic[0], nonbasic[0] = rows, 0
    table[0, 0], table[0, -2], table[0, -1] = 0, 0, 1
    table[-2, -2] = table[-2, -1] = table[-1, -2] = table[-1, -1] = 0
    table[-1, 0] = 1
    return unit


def _move_to_basis(used: Bools, table: Floats, basic: Ints, nonbasic: Ints) -> None:
    """Pivot towards the proposed basis, as far as it is regular."""
    rows = len(basic)
    for column in range(len(nonbasic)):
        if used[nonbasic[column]] == (nonbasic[column] < rows):
            continue
        best, largest = -1, _SAFE_PIVOT
        for row in range(rows):
            if used[basic[row]] == (basic[row] < rows) and abs(table[row, column]) > largest:
                best, largest = row, abs(table[row, column])
        if best >= 0:
            pivot(table, best, column)
            basic[best], nonbasic[column] = nonbasic[column], basic[best]
