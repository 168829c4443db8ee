"""Two ways to read the rows and columns of an exact simplex dictionary.

Both start from an integer table laid out as in `pivoting`, with the objective as its last row.
Variables are numbered columns first, then each row's slack, then the objective. A row or column
comes as numerators, one for every variable, and a positive denominator.
"""

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Ints, Stop
from gamesolve.numerics.lifting import sparse_product
from gamesolve.numerics.pivoting import integer_pivot
from gamesolve.numerics.stoppable import solve_stoppably
from gamesolve.numerics.stopping import poll

RIGHT_SIDE = -1
# FLINT cannot be interrupted. It takes a few tenths of a second at this size cubed times bits.
_LONGEST_SOLVE = 400_000_000


class SingularBasis(ArithmeticError):
    pass


class Tabulated:
    """Keeps the whole dictionary, from the basis of slacks: the faster way for small programs."""

    def __init__(self, table: Exacts) -> None:
        self.table, self.determinant = table, 1
        height, width = table.shape[0], table.shape[1] - 1
        self.is_basic: Bools = np.arange(width + height) >= width
        self.place = np.concatenate([np.arange(width), np.arange(height)])

    def column(self, variable: int) -> tuple[Exacts, int]:
        place = RIGHT_SIDE if variable == RIGHT_SIDE else self.place[variable]
        return self._spread(self.table[:, place], self.is_basic)

    def row(self, variable: int) -> tuple[Exacts, int]:
        return self._spread(self.table[self.place[variable]], ~self.is_basic)

    def exchange(self, leaving: int, entering: int) -> None:
        row, column = self.place[leaving], self.place[entering]
        self.table, self.determinant = integer_pivot(self.table, self.determinant, row, column)
        self.place[leaving], self.place[entering] = column, row
        self.is_basic[leaving], self.is_basic[entering] = False, True

    def _spread(self, entries: Exacts, variables: Bools) -> tuple[Exacts, int]:
        spread = np.zeros(len(variables), dtype=object)
        spread[variables] = entries[self.place[variables]]
        return spread, self.determinant


class Revised:
    """Solves for each row or column on demand, so confirming any basis takes just two solves."""

    def __init__(self, table: Exacts, rows: Ints, columns: Ints, stop: Stop) -> None:
        self.table, self.stop = table, stop
        self.width = table.shape[1] - 1
        self.is_basic: Bools = np.arange(self.width + len(table)) >= self.width
        self.is_basic[self.width + rows] = False
        self.is_basic[columns] = True

    def column(self, variable: int) -> tuple[Exacts, int]:
        rows, columns = self._basis()
        if variable < self.width:
            original = self.table[:, variable]
        else:
            original = _unit_vector(len(self.table), variable - self.width)
        solved, denominator = self._solve(self.table[np.ix_(rows, columns)], original[rows])
        entries = np.zeros(len(self.is_basic), dtype=object)
        entries[columns] = solved
        entries[self.width :] = original * denominator - sparse_product(
            self.table[:, columns], solved
        )
        return entries, denominator

    def row(self, variable: int) -> tuple[Exacts, int]:
        rows, columns = self._basis()
        if variable < self.width:
            original = -_unit_vector(self.width, variable)
        else:
            original = self.table[variable - self.width, :-1]
        solved, denominator = self._solve(self.table[np.ix_(rows, columns)].T, original[columns])
        entries = np.zeros(len(self.is_basic), dtype=object)
        entries[: self.width] = original * denominator - sparse_product(
            self.table[rows, :-1].T, solved
        )
        entries[self.width + rows] = -solved
        return entries, denominator

    def exchange(self, leaving: int, entering: int) -> None:
        self.is_basic[leaving], self.is_basic[entering] = False, True

    def _basis(self) -> tuple[Ints, Ints]:
        rows, columns = ~self.is_basic[self.width :], self.is_basic[: self.width]
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def _solve(self, matrix: Exacts, right: Exacts) -> tuple[Exacts, int]:
        if not len(right):
            return right, 1
        solution = solve_stoppably(matrix, right, self.stop, _LONGEST_SOLVE)
        poll(self.stop)
        if solution is None:
            raise SingularBasis
        return solution


def _unit_vector(size: int, position: int) -> Exacts:
    vector = np.zeros(size, dtype=object)
    vector[position] = 1
    return vector
