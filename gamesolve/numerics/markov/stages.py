"""Kernels that solve one state's stage game, or every state's, starting from the last answer.

`payoffs` is by player and cell. `used` marks the slots of the last answer's supports.
"""

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Bools, Floats, Ints
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.markov.bimatrix import solve_small_bimatrix
from gamesolve.numerics.matrix_game.small import solve_small_game

# Payoffs this close, as a fraction of their size, are tied.
_TIE = 8 * EPSILON
_PATHS_FOR_NEAREST = 16


def minimax_stage(payoffs: Floats, shape: Ints, used: Bools, strategies: Floats) -> bool:
    """Optimal strategies for the first player's flat payoffs. False if rounding defeats it."""
    rows, columns = shape[0], shape[1]
    table = np.empty((rows + 2, columns + 2))
    basic, nonbasic = np.empty(rows, np.int64), np.empty(columns, np.int64)
    matrix = payoffs.reshape((rows, columns))
    value = solve_small_game(matrix, used, strategies, table, basic, nonbasic)
    return bool(value == value)


def nash_stage(payoffs: Floats, first: int, shape: Ints, used: Bools, strategies: Floats) -> bool:
    """The last equilibrium's supports if they still serve; else the pure equilibrium of greatest
    welfare; else, for two players, Lemke-Howson's. False if none of these gives one.
    """
    cells, kept, stride, supports = 1, 0, 1, 0
    slot = len(used)
    for player in range(len(shape) - 1, -1, -1):
        slot -= shape[player]
        for action in range(shape[player]):
            if used[slot + action]:
                kept, supports = kept + action * stride, supports + 1
        stride *= shape[player]
        cells *= shape[player]
    if supports == len(shape) and _is_stable(payoffs, first, shape, kept):
        play_cell(shape, kept, used, strategies)
        return True
    if len(shape) != 2 or supports <= 2:
        best = _best_pure(payoffs, first, shape, cells)
        if best >= 0:
            play_cell(shape, best, used, strategies)
            return True
    return len(shape) == 2 and _bimatrix_stage(payoffs, first, shape, used, strategies, 1)


def _bimatrix_stage(
    payoffs: Floats, first: int, shape: Ints, used: Bools, strategies: Floats, paths: int
) -> bool:
    cells = shape[0] * shape[1]
    mine = payoffs[0][first : first + cells].reshape((shape[0], shape[1]))
    theirs = payoffs[1][first : first + cells].reshape((shape[0], shape[1]))
    return solve_small_bimatrix(mine, theirs, used, strategies, paths)


def play_cell(shape: Ints, cell: int, used: Bools, strategies: Floats) -> None:
    slot = len(used)
    for player in range(len(shape) - 1, -1, -1):
        slot -= shape[player]
        for action in range(shape[player]):
            used[slot + action] = action == cell % shape[player]
            strategies[slot + action] = 1.0 if used[slot + action] else 0.0
        cell //= shape[player]


def _best_pure(payoffs: Floats, first: int, shape: Ints, cells: int) -> int:
    best, most = -1, -np.inf
    for cell in range(cells):
        welfare = 0.0
        for player in range(len(shape)):
            welfare += payoffs[player, first + cell]
        if welfare > most and _is_stable(payoffs, first, shape, cell):
            best, most = cell, welfare
    return best


def _is_stable(payoffs: Floats, first: int, shape: Ints, cell: int) -> bool:
    stride = 1
    for player in range(len(shape) - 1, -1, -1):
        earned = payoffs[player, first + cell]
        lowest = first + cell - cell // stride % shape[player] * stride
        for action in range(shape[player]):
            if payoffs[player, lowest + action * stride] > earned + _TIE * abs(earned):
                return False
        stride *= shape[player]
    return True


@Kernel
def minimax_stages(
    payoffs: Floats,
    sizes: Ints,
    cell_starts: Ints,
    slot_starts: Ints,
    used: Bools,
    policy: Floats,
    solved: Bools,
) -> None:
    for state in range(len(solved)):
        low, high = slot_starts[state], slot_starts[state + 1]
        matrix = payoffs[0][cell_starts[state] : cell_starts[state + 1]]
        solved[state] = minimax_stage(matrix, sizes[state], used[low:high], policy[low:high])


@Kernel
def nash_stages(
    payoffs: Floats,
    sizes: Ints,
    cell_starts: Ints,
    slot_starts: Ints,
    used: Bools,
    policy: Floats,
    solved: Bools,
) -> None:
    for state in range(len(solved)):
        low, high = slot_starts[state], slot_starts[state + 1]
        first = cell_starts[state]
        solved[state] = nash_stage(payoffs, first, sizes[state], used[low:high], policy[low:high])


@Kernel
def nearest_stages(
    payoffs: Floats,
    sizes: Ints,
    cell_starts: Ints,
    slot_starts: Ints,
    used: Bools,
    policy: Floats,
    solved: Bools,
) -> None:
    """For two players. A state that loses its equilibrium takes one of much the same value."""
    for state in range(len(solved)):
        low, high = slot_starts[state], slot_starts[state + 1]
        first, shape = cell_starts[state], sizes[state]
        solved[state] = _bimatrix_stage(
            payoffs, first, shape, used[low:high], policy[low:high], _PATHS_FOR_NEAREST
        )
