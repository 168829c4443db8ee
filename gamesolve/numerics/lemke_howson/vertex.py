"""A vertex of one player's best-response polyhedron, held as the inverse of its support block.

With x the player's strategy, v the opponent's best payoff and M the opponent's payoffs:

    sum of x = 1        x @ M[:, j] - v + slack[j] = 0        x, slack >= 0

`matrix` is M bordered by a row 0 for v and a column 0 for the sum, so actions count from 1.
Only the block of played actions and tight constraints is inverted: with k actions played and n
for the opponent, a pivot costs O(k^2 + kn). Exact entries are integers over `determinant`.
"""

from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Array, Ints
from gamesolve.numerics.lemke_howson.matrix import Matrix, place_of

_FIRST_CAPACITY = 16
_LARGEST_TRUSTED_INVERSE = 1e10
_LARGEST_INFEASIBILITY = 1e-7


class Vertex(NamedTuple):
    matrix: Matrix
    size: Ints  # one entry: the order of the block, which is 0 at the artificial equilibrium
    determinant: Array  # one entry; always 1 in floats
    played: Ints  # the block's rows of `matrix`, with 0 first
    tight: Ints  # and its columns, with 0 first
    table: Array  # the inverse, a row for each of `played`; column 0 holds v and x
    heights: Array  # every slack, then a copy of the table's column 0
    tie_work: Ints  # one entry: inner-loop steps spent on ties, which nothing can predict
    # The rest is working space.
    rates: Array
    weights: Array
    table_rows: Ints
    ties: Ints
    survivors: Ints
    tied_heights: Array
    tied_rates: Array


def origin(matrix: Matrix, capacity: int = _FIRST_CAPACITY) -> Vertex:
    """The artificial vertex, where nothing is played."""
    numbers, places = matrix.rows.dtype, matrix.rows.shape[1] + capacity
    return Vertex(
        matrix=matrix,
        size=np.zeros(1, np.int64),
        determinant=np.array([1], numbers),
        played=np.zeros(capacity, np.int64),
        tight=np.zeros(capacity, np.int64),
        table=np.zeros((capacity, capacity), numbers),
        heights=np.zeros(places, numbers),
        tie_work=np.zeros(1, np.int64),
        rates=np.empty(places, numbers),
        weights=np.empty(capacity, numbers),
        table_rows=np.arange(capacity),
        ties=np.empty(places, np.int64),
        survivors=np.empty(places, np.int64),
        tied_heights=np.empty(places, numbers),
        tied_rates=np.empty(places, numbers),
    )


def with_room(vertex: Vertex) -> Vertex:
    """A copy with room for a support half as large again."""
    size, width = int(vertex.size[0]), vertex.matrix.rows.shape[1]
    copy = origin(vertex.matrix, size + size // 2 + _FIRST_CAPACITY)
    copy.size[0], copy.determinant[0] = size, vertex.determinant[0]
    copy.played[:size], copy.tight[:size] = vertex.played[:size], vertex.tight[:size]
    copy.table[:size, :size] = vertex.table[:size, :size]
    copy.heights[:width] = vertex.heights[:width]
    return copy


def leave_origin(vertex: Vertex, action: int) -> int:
    """Play one action. Returns the best reply: the last of equals, by the lexicographic rule."""
    place = place_of(vertex.matrix, action)
    row = vertex.matrix.rows[place]
    reply = len(row) - 1 - int(row[:0:-1].argmax())
    vertex.size[0], vertex.determinant[0] = 2, row[0]
    vertex.played[1], vertex.tight[1] = place, reply
    vertex.table[:2, :2] = (row[reply], -row[0]), (1, 0)
    vertex.heights[1 : len(row)] = row[reply] - row[1:]
    return reply


def refactorise(vertex: Vertex) -> bool:
    """Recompute a float vertex from the payoffs. False if floats can no longer be trusted."""
    size, width = int(vertex.size[0]), vertex.matrix.rows.shape[1]
    rows, tight = vertex.matrix.rows[vertex.played[:size]], vertex.tight[:size]
    block = rows[:, tight].T
    try:
        inverse = np.linalg.inv(block)
    except np.linalg.LinAlgError:
        return False
    if not np.abs(inverse).max() < _LARGEST_TRUSTED_INVERSE:
        return False
    vertex.table[:size, :size] = inverse
    vertex.heights[:width] = -inverse[:, 0] @ rows
    vertex.heights[tight] = 0
    lowest = min(inverse[1:, 0].min(), vertex.heights[:width].min())
    return bool(lowest > -_LARGEST_INFEASIBILITY)


def support(vertex: Vertex) -> Ints:
    """The basic actions, from 0. In a degenerate game some may have probability zero."""
    return vertex.matrix.actions[vertex.played[1 : vertex.size[0]]] - 1


def weights(vertex: Vertex) -> Array:
    """The strategy, up to a factor: all zeros at the artificial vertex."""
    size = vertex.size[0]
    played = vertex.played[1:size]
    strategy = np.zeros(len(vertex.matrix.rows) - 1, vertex.matrix.rows.dtype)
    strategy[support(vertex)] = vertex.table[1:size, 0] * vertex.matrix.rows[played, 0]
    return strategy
