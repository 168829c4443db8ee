"""The cells with the highest and the lowest sum of payoffs."""

from fractions import Fraction

import numpy as np

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import EPSILON, Bools
from gamesolve.numerics.whole_numbers import whole_numbers


def extreme_cell(game: Game, sign: int, among: Bools | None = None) -> tuple[list[int], Fraction]:
    """The first cell where `sign` times the sum of payoffs is highest, and its sum, exactly."""
    totals = sign * game.payoffs.sum(axis=0)
    doubt = 2 * len(game.shape) * EPSILON * np.abs(game.payoffs).sum(axis=0) + 1e-320
    if among is not None:
        totals[~among] = -np.inf
    cells = np.nonzero(totals + doubt >= (totals - doubt).max())
    integers, denominator = whole_numbers(game.numbers[(slice(None), *cells)])
    sums = integers.sum(axis=0)
    best = (sign * sums).argmax()
    return [int(axis[best]) for axis in cells], Fraction(int(sums[best]), denominator)
