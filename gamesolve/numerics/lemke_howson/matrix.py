"""One player's bordered matrix, whose rows are filled in when their actions are first played.

A path through a large game plays few actions, so most payoffs are never copied.
"""

from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Ints
from gamesolve.numerics.lemke_howson.loops import read_row
from gamesolve.numerics.scaling import Scaling


class Matrix(NamedTuple):
    """Rows lie in the order of their first use, so that unused memory is never touched."""

    rows: Array
    places: Ints  # each action's row, or 0 if it has none yet; entry 0 counts the rows given out
    actions: Ints  # each row's action
    # A float row starts `stride` payoffs after the previous action's, with entries `step` apart.
    payoffs: Floats
    stride: int
    step: int
    terms: tuple[float, float, float]  # a payoff's shift, divisor and factor


def float_matrix(scaling: Scaling, factor: float, player: int) -> Matrix:
    """`scaling` is that of the other player's payoffs."""
    payoffs, columns = scaling.source.ravel(), scaling.source.shape[1]
    payoffs.flags.writeable = False  # so that the kernel has one signature
    own, others = scaling.source.shape[player], scaling.source.shape[1 - player]
    rows = np.empty((own + 1, others + 1))
    rows[0], rows[0, 0] = -1, 0
    places, actions = np.zeros((2, own + 1), np.int64)
    stride, step = (1, columns) if player else (columns, 1)
    terms = scaling.shift, scaling.divisor, factor
    return Matrix(rows, places, actions, payoffs, stride, step, terms)


def exact_matrix(own: int, others: int) -> Matrix:
    """Each action has the row of its own number, which holds None until it is filled in."""
    rows = np.empty((own + 1, others + 1), object)
    rows[0], rows[0, 0] = -1, 0
    in_order = np.arange(own + 1)
    return Matrix(rows, in_order, in_order, np.empty(0), 0, 0, (0, 1, 1))


def place_of(matrix: Matrix, action: int) -> int:
    """An action's row, which is filled in if this is its first use. Kernels may call this."""
    if not matrix.places[action]:
        matrix.places[0] += 1
        place = matrix.places[action] = matrix.places[0]
        matrix.actions[place] = action
        first = matrix.stride * (action - 1)
        read_row(matrix.rows[place], matrix.payoffs[first:], matrix.step, matrix.terms)
    return int(matrix.places[action])
