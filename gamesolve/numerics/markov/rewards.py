"""The size of one player's payoffs in one step, which penalties do not inflate.

Forbidden moves are often given a huge penalty, and in a game with one goal they far outnumber
the other payoffs that are not 0. So no median can tell them apart, but the gap in size does.
"""

from dataclasses import replace

import numpy as np

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import Rescaled, rescale

# A penalty is at least this large, and this many times every ordinary payoff.
_PENALTY = 1e4
# A payoff below this, beside a penalty, is what rounding has left of a 0.
_FAINTEST = 1e-9


def rescale_rewards(numbers: Rationals) -> Rescaled:
    """The centre and the unit are those of the ordinary payoffs. Penalties lie beyond [-1, 1]."""
    is_ordinary = np.abs(numbers.floats) <= _largest_ordinary(numbers.floats)
    if is_ordinary.all():
        return rescale(numbers)
    ordinary = rescale(numbers[is_ordinary])
    values = (numbers.floats - float(ordinary.centre)) / ordinary.unit
    values[is_ordinary] = ordinary.values
    return replace(ordinary, values=values)


def reward_scale(rescaled: Rescaled) -> float:
    """The smaller of the range, and four times the median non-zero distance from the centre."""
    distances = np.abs(rescaled.values[rescaled.values != 0])
    middle = (len(distances) - 1) // 2
    typical = float(np.partition(distances, middle)[middle]) if len(distances) else 1.0
    return min(1.0, 4 * typical) * rescaled.unit


def _largest_ordinary(payoffs: Floats) -> float:
    if max(payoffs.max(), -payoffs.min()) < _PENALTY:
        return np.inf
    sizes = np.sort(np.abs(np.unique(payoffs)))[1:]  # a unit needs two ordinary payoffs
    is_last = (sizes[:-1] >= _FAINTEST) & (sizes[1:] >= _PENALTY * np.maximum(1, sizes[:-1]))
    return float(sizes[is_last.argmax()]) if is_last.any() else np.inf
