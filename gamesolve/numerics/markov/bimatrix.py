"""One equilibrium of a small two-player game after another, inside a kernel.

Label k is the k-th action, rows first. In a player's dictionary, their own labels stand for
probabilities and the opponent's for slacks.
"""

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.pivoting import leaving_row, pivot

_TIE = 1e-11
_SAFE_PIVOT = 1e-7


def solve_small_bimatrix(
    first: Floats, second: Floats, used: Bools, strategies: Floats, paths: int
) -> bool:
    """The equilibrium on the supports in `used` if there is one. Else, among the ends of so many
    Lemke-Howson paths, the one whose payoffs are nearest to those of `strategies`.

    Both matrices have the first player's actions as rows. False if rounding defeats the method.
    """
    rows, columns = first.shape
    row_table, column_table = np.empty((columns, rows + 1)), np.empty((rows, columns + 1))
    row_labels, column_labels = np.empty(len(used), np.int64), np.empty(len(used), np.int64)
    supports, found = np.empty(len(used), np.bool_), np.empty(len(used))
    mine, theirs, least = _earned(first, strategies), _earned(second, strategies), np.inf
    for label in range(-1, rows + columns):
        _load(second, True, row_table, row_labels)
        _load(first, False, column_table, column_labels)
        if label < 0:
            arrived = _move_to(used, row_table, row_labels)
            arrived = arrived and _move_to(used, column_table, column_labels)
        else:
            arrived = _follow(label, row_table, row_labels, column_table, column_labels)
        if (
            arrived
            and _read(row_table, row_labels, 0, supports, found)
            and _read(column_table, column_labels, rows, supports, found)
        ):
            distance = abs(_earned(first, found) - mine) + abs(_earned(second, found) - theirs)
            if distance < least:
                least = distance
                for slot in range(len(used)):
                    used[slot], strategies[slot] = supports[slot], found[slot]
            if label < 0 or label + 1 >= paths:
                break
    return least < np.inf


def _earned(matrix: Floats, strategies: Floats) -> float:
    rows, total = matrix.shape[0], 0.0
    for row in range(rows):
        for column in range(matrix.shape[1]):
            total += strategies[row] * matrix[row, column] * strategies[rows + column]
    return total


def _load(matrix: Floats, for_rows: bool, table: Floats, labels: Ints) -> None:
    """The dictionary at the origin, with payoffs from 1 to 2. Basic labels come first."""
    rows, columns = matrix.shape
    least = most = matrix[0, 0]
    for row in range(rows):
        for column in range(columns):
            least, most = min(least, matrix[row, column]), max(most, matrix[row, column])
    unit = max(most - least, 1e-300)
    for slack in range(table.shape[0]):
        for action in range(table.shape[1] - 1):
            payoff = matrix[action, slack] if for_rows else matrix[slack, action]
            table[slack, action] = 1 + (payoff - least) / unit
        table[slack, -1] = 1
    for place in range(rows + columns):
        labels[place] = (place + rows) % (rows + columns) if for_rows else place


def _move_to(used: Bools, table: Floats, labels: Ints) -> bool:
    """From the origin to the vertex of the given supports, if there is one."""
    height = table.shape[0]
    waiting = np.empty(height, np.bool_)
    for row in range(height):
        waiting[row] = used[labels[row]]
    for column in range(table.shape[1] - 1):
        if used[labels[height + column]]:
            best, largest = -1, _SAFE_PIVOT
            for row in range(height):
                if waiting[row] and abs(table[row, column]) > largest:
                    best, largest = row, abs(table[row, column])
            if best < 0:
                return False
            _exchange(table, labels, best, column)
            waiting[best] = False
    feasible = True
    for row in range(height):
        feasible = feasible and not waiting[row] and table[row, -1] >= -1e-14
    return feasible


def _follow(
    missing: int, row_table: Floats, row_labels: Ints, column_table: Floats, column_labels: Ints
) -> bool:
    rows = column_table.shape[0]
    entering, rows_move = missing, missing < rows
    for _ in range(50 * len(row_labels)):
        table = row_table if rows_move else column_table
        labels = row_labels if rows_move else column_labels
        height, column = table.shape[0], 0
        while labels[height + column] != entering:
            column += 1
        first_slack = rows if rows_move else 0
        row = leaving_row(table, column, labels[:height], labels[height:], first_slack, _TIE)
        if row < 0:
            return False
        entering, rows_move = labels[row], not rows_move
        _exchange(table, labels, row, column)
        if entering == missing:
            return True
    return False


def _exchange(table: Floats, labels: Ints, row: int, column: int) -> None:
    pivot(table, row, column)
    place = table.shape[0] + column
    labels[row], labels[place] = labels[place], labels[row]


def _read(table: Floats, labels: Ints, first: int, used: Bools, strategies: Floats) -> bool:
    """Write out the strategy whose labels start at `first`. False at the origin."""
    last, total = first + table.shape[1] - 1, 0.0
    for label in range(first, last):
        used[label], strategies[label] = False, 0.0
    for row in range(table.shape[0]):
        label = labels[row]
        if first <= label < last:
            used[label], strategies[label] = True, max(table[row, -1], 0.0)
            total += strategies[label]
    if not total > 0:
        return False
    for label in range(first, last):
        strategies[label] /= total
    return True
