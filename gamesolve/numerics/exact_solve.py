"""Exact solutions of square linear systems over the integers."""

import numpy as np

from gamesolve.numerics.arrays import Exacts
from gamesolve.numerics.pivoting import integer_pivot

# Below this size, elimination in Python is done before FLINT would be imported.
_SMALLEST_FOR_FLINT = 7


def solve_integers(matrix: Exacts, right: Exacts) -> tuple[Exacts, int] | None:
    """Numerators and a positive denominator of x in `matrix @ x = right`; None if singular."""
    size = len(right)
    if size >= _SMALLEST_FOR_FLINT:
        solution = solve_by_flint(matrix.tolist(), right.tolist())
        return solution and (np.array(solution[0], dtype=object), solution[1])
    table, determinant = np.column_stack([matrix, right]), 1
    free_rows, rows = list(range(size)), []
    for column in range(size):
        row = next((r for r in free_rows if table[r, column]), None)
        if row is None:
            return None
        table, determinant = integer_pivot(table, determinant, row, column)
        free_rows.remove(row)
        rows.append(row)
    return table[rows, -1], determinant


def solve_by_flint(matrix: list[list[int]], right: list[int]) -> tuple[list[int], int] | None:
    """The same on lists, for callers with enough systems to repay importing FLINT."""
    import flint

    try:
        solution = flint.fmpz_mat(matrix).solve(flint.fmpz_mat(len(right), 1, right))
    except ZeroDivisionError:
        return None
    numerators, denominator = solution.numer_denom()
    return list(map(int, numerators.entries())), int(denominator)
