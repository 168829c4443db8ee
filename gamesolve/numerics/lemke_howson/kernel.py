"""The complementary pivots, for floats and for exact integers.

At a vertex, variable +i is the probability of the player's action i, and -j is the slack of the
opponent's action j. So when a variable leaves at one vertex, its negative enters at the other.
"""

from typing import Any

from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.lemke_howson.loops import (
    append_column,
    combine,
    descend,
    exchange,
    least_ratios,
)
from gamesolve.numerics.lemke_howson.matrix import place_of
from gamesolve.numerics.lemke_howson.vertex import Vertex

# The entries of a path's state. The goal is the variable of player 0 that has the missing label.
MOVER, ENTERING, GOAL, PIVOTS, REFACTORISED_AT = range(5)
# Why the kernel returned.
PAUSED, ARRIVED, UNBOUNDED, DRIFTED, FULL = range(5)

# In floats, heights this close are tied. The other thresholds are multiples of it.
TOLERANCE = 1e-10
_ZERO_RATE = 3
_LEXICOGRAPHIC_TIE = 10
_DRIFTS_PER_TOLERANCE = 3000  # for each row of the block


@Kernel
def follow(first: Vertex, second: Vertex, state: Ints, until: int, tolerance: Any) -> int:
    """Pivot until the missing label is picked up, or `until` pivots have been made in all."""
    while state[PIVOTS] < until:
        vertex = second if state[MOVER] else first
        if vertex.size[0] == len(vertex.table):
            return FULL
        column = _entering_column(vertex, state[ENTERING])
        norm, residual = _find_rates(vertex, column)
        drifted = residual * _DRIFTS_PER_TOLERANCE > tolerance * norm * int(vertex.size[0])
        if drifted and state[PIVOTS] > state[REFACTORISED_AT]:
            return DRIFTED
        blocker = _blocker(vertex, _ZERO_RATE * tolerance * norm, tolerance)
        if blocker < 0:
            return UNBOUNDED
        leaving = _pivot(vertex, state[ENTERING], column, blocker)
        arrived = leaving == (-state[GOAL] if state[MOVER] else state[GOAL])
        state[MOVER], state[ENTERING] = 1 - state[MOVER], -leaving
        state[PIVOTS] += 1
        if arrived:
            return ARRIVED
    return PAUSED


def _entering_column(vertex: Vertex, entering: int) -> int:
    """A slack has its column in the table. An action gets one just past the block."""
    size, tight, weights = int(vertex.size[0]), vertex.tight, vertex.weights
    if entering < 0:
        column = 1
        while tight[column] != -entering:
            column += 1
        return column
    place = place_of(vertex.matrix, entering)
    payoffs = vertex.matrix.rows[place]
    for c in range(size):
        weights[c] = payoffs[tight[c]]
    append_column(vertex.table, weights, size)
    vertex.played[size] = place
    return size


def _find_rates(vertex: Vertex, column: int) -> tuple[Any, Any]:
    """How fast each variable falls as the entering one rises.

    Returns the largest rate in the block, and the largest error among the tight constraints,
    whose rates are known. That measures drift at no cost.
    """
    size, width = int(vertex.size[0]), vertex.matrix.rows.shape[1]
    table, rates, weights, heights = vertex.table, vertex.rates, vertex.weights, vertex.heights
    norm = determinant = vertex.determinant[0]
    for r in range(size):
        rate = table[r, column]
        weights[r], rates[width + r], heights[width + r] = -rate, rate, table[r, 0]
        norm = max(norm, abs(rate))
    rates[width] = 0  # v is free, so it never blocks
    weights[size] = determinant
    combine(rates, vertex.matrix.rows, vertex.played, weights, max(size, column + 1), width)
    residual, tight = 0 * norm, vertex.tight
    for c in range(size):
        known = -determinant if c == column else 0 * determinant
        residual = max(residual, abs(rates[tight[c]] - known))
        rates[tight[c]] = known
    return norm, residual


def _blocker(vertex: Vertex, floor: Any, tolerance: Any) -> int:
    """The place in `heights` of the variable that leaves, or -1 if none does.

    Ties are broken as if constraint j were relaxed by epsilon^j, so no basis comes up twice.
    """
    size, width = int(vertex.size[0]), vertex.matrix.rows.shape[1]
    ties, tight = vertex.ties, vertex.tight
    count = least_ratios(ties, vertex.heights, vertex.rates, width + size, floor, tolerance)
    constraint = 0
    while count > 1:
        previous, constraint, column = constraint, width, -1
        for c in range(size):
            if previous < tight[c] < constraint:
                constraint, column = int(tight[c]), c
        # Relaxing a constraint that is not tight raises its own slack and nothing else.
        first = 0
        while first < count - 1 and ties[first] < constraint:
            first += 1
        if first == count - 1 or column < 0:
            return int(ties[first])
        vertex.tie_work[0] += (count - first + 2) * (size + 8)
        count = _narrow_ties(vertex, first, count, column, tolerance)
    return int(ties[0]) if count else -1


def _narrow_ties(vertex: Vertex, first: int, count: int, column: int, tolerance: Any) -> int:
    """Keep those of ties[first:count] that block first once a tight constraint is relaxed."""
    size, width = int(vertex.size[0]), vertex.matrix.rows.shape[1]
    table, matrix, played, ties = vertex.table, vertex.matrix.rows, vertex.played, vertex.ties
    heights, rates, survivors = vertex.tied_heights, vertex.tied_rates, vertex.survivors
    norm = vertex.determinant[0]
    for r in range(size):
        norm = max(norm, abs(table[r, column]))
    for k in range(count - first):
        place = ties[first + k]
        height = 0 * norm
        if place < width:
            for r in range(size):
                height -= table[r, column] * matrix[played[r], place]
        else:
            height = table[place - width, column]
        heights[k], rates[k] = height, vertex.rates[place]
    margin = _LEXICOGRAPHIC_TIE * tolerance * norm
    kept = least_ratios(survivors, heights, rates, count - first, 0 * norm, margin)
    for k in range(kept):
        ties[k] = ties[first + survivors[k]]
    return kept


def _pivot(vertex: Vertex, entering: int, column: int, blocker: int) -> int:
    """Move to the next vertex, and return the variable that left."""
    size, width = int(vertex.size[0]), vertex.matrix.rows.shape[1]
    table, played, tight = vertex.table, vertex.played, vertex.tight
    determinant, columns = vertex.determinant[0], max(size, column + 1)
    if blocker < width:
        row, leaving = size, -blocker
        _append_slack_row(vertex, blocker)
        table[row, column], tight[column] = vertex.rates[blocker], blocker
    else:
        row = blocker - width
        leaving = vertex.matrix.actions[played[row]]
    # The step comes from the table. From the running slacks, it would compound their errors.
    vertex.heights[blocker] = table[row, 0]
    descend(vertex.heights, vertex.rates, width, blocker, determinant)
    vertex.heights[blocker] = 0
    rows = max(size, row + 1)
    vertex.determinant[0] = exchange(table, rows, columns, row, column, determinant, vertex.weights)
    if entering > 0:
        played[row] = played[size]
        vertex.size[0] = rows
    elif leaving > 0:
        _remove(vertex, row, column)
    return leaving


def _append_slack_row(vertex: Vertex, constraint: int) -> None:
    size, table = int(vertex.size[0]), vertex.table
    matrix, played, weights = vertex.matrix.rows, vertex.played, vertex.weights
    for r in range(size):
        weights[r] = -matrix[played[r], constraint]
    combine(table[size], table, vertex.table_rows, weights, size, size)


def _remove(vertex: Vertex, row: int, column: int) -> None:
    """Shrink the block: its last row and column take the place of these."""
    last, table = int(vertex.size[0]) - 1, vertex.table
    for c in range(last + 1):
        table[row, c] = table[last, c]
    for r in range(last):
        table[r, column] = table[r, last]
    vertex.played[row], vertex.tight[column] = vertex.played[last], vertex.tight[last]
    vertex.size[0] = last
