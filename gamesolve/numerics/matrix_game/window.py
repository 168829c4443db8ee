"""Pivot on a window of doubtful actions, while the rest stay in or out of the basis.

One LU factorisation eliminates the actions that stay in. So a basis of thousands of actions, wrong
in a few dozen, is put right by pivots on a small table.
"""

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.matrix_game.basis import Basis, Effort, block
from gamesolve.numerics.matrix_game.simplex import advance, perturb

# No honest run comes near this many pivots for each action in the window.
_PIVOTS_PER_ACTION = 30
# Mending one player's side first and then the other's takes about a third fewer pivots.
_RIGHT_SIDE_SHARE = 1e-4
_LARGEST_RESIDUAL = 1e-12


def pivot_in_window(
    matrix: Floats, basis: Basis, window: Bools, most_cells: float, effort: Effort
) -> Basis:
    """The basis that is optimal if only the window's actions may change sides, or the last tried.

    It gives up after updating `most_cells`. Raises LinAlgError if the given basis is singular.
    """
    row_count = len(matrix)
    used = basis.mask(matrix.shape)
    table, basic, nonbasic = _dictionary(matrix, basis, window, used)

    def current() -> Basis:
        used[basic], used[nonbasic] = basic >= row_count, nonbasic < row_count
        return Basis.from_mask(used, row_count)

    most = min(_PIVOTS_PER_ACTION * sum(table.shape), most_cells / table.size + 1)
    last = min(effort.max_pivots, effort.pivots + int(most))
    ended = False
    while not ended and effort.pivots < last and not effort.stop():
        wanted = 1 if effort.on_basis else int(last - effort.pivots)
        done, ended = advance(table, basic, nonbasic, wanted)
        effort.pivots += done
        if effort.on_basis and done:
            effort.on_basis("float", current())
    return current()


def _dictionary(
    matrix: Floats, basis: Basis, window: Bools, used: Bools
) -> tuple[Floats, Ints, Ints]:
    """The table that `simplex` describes, for the window's variables alone."""
    row_count, size = len(matrix), len(basis.rows)
    spare_rows, spare_columns = Basis.from_mask(window & ~used, row_count)
    row_places = window[basis.rows].nonzero()[0]
    column_places = window[row_count + basis.columns].nonzero()[0]
    basic = np.concatenate([spare_rows, row_count + basis.columns[column_places]])
    nonbasic = np.concatenate([row_count + spare_columns, basis.rows[row_places]])
    height, width = len(spare_rows), len(spare_columns)

    right = np.zeros((size + 1, len(nonbasic) + 2))
    right[:size, :width] = block(matrix, basis.rows, spare_columns)
    right[size, :width] = right[size, -1] = 1
    right[row_places, np.arange(width, len(nonbasic))] = 1
    solved = np.linalg.solve(basis.bordered(matrix), right)

    table = np.zeros((len(basic) + 2, len(nonbasic) + 2))
    table[:height] = solved[size] - block(matrix, spare_rows, basis.columns) @ solved[:size]
    table[:height, :width] += block(matrix, spare_rows, spare_columns)
    table[height:-2] = solved[column_places]
    table[-1] = -solved[size]
    squares = np.square(table[:-2, :-2])
    perturb(table)
    # In proportion to the edges' lengths, the path depends little on each variable's unit.
    table[:-2, -2] *= _RIGHT_SIDE_SHARE * np.sqrt(1 + squares.sum(axis=1))
    table[-2, :-2] *= np.sqrt(1 + squares.sum(axis=0))
    return table, basic, nonbasic


def equalisers(matrix: Floats, basis: Basis) -> tuple[Floats, Floats]:
    """The weights, of either sign, with which each side makes the other's basis equally good."""
    system = basis.bordered(matrix)
    row_weights, column_weights = np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])
    row_weights[basis.rows] = -_last_column_of_inverse(system.T)[:-1]
    column_weights[basis.columns] = _last_column_of_inverse(system)[:-1]
    return row_weights, column_weights


def _last_column_of_inverse(system: Floats) -> Floats:
    right = np.zeros(len(system))
    right[-1] = 1
    column: Floats = np.linalg.solve(system, right).astype(np.float64)
    # A tiny weight on a huge penalty gets its digits only from a second solve.
    if np.abs(residual := right - system @ column).max() > _LARGEST_RESIDUAL:
        column += np.linalg.solve(system, residual)
    return column
