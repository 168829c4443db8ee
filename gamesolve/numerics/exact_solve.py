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
        return _solve_by_flint(matrix, right)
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


def _solve_by_flint(matrix: Exacts, right: Exacts) -> tuple[Exacts, int] | None:
    from flint import fmpz_mat

    try:
        solution = fmpz_mat(matrix.tolist()).solve(fmpz_mat(right[:, None].tolist()))
    except ZeroDivisionError:
        return None
    numerators, denominator = solution.numer_denom()
    return np.array([int(top) for top in numerators.entries()], dtype=object), int(denominator)
