"""The size of each player's payoffs in one step, which penalties do not inflate.

Forbidden moves are often given a huge penalty, and in a game with one goal they far outnumber
the other payoffs that are not 0. So no median can tell them apart, but the gap in size does.
"""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.segments import maxima
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import Rescaled, rescale

# A penalty is at least this large, and this many times every ordinary payoff.
_PENALTY = 1e3
# A payoff below this, beside a penalty, is what rounding has left of a 0.
_FAINTEST = 1e-9


class Rewards(NamedTuple):
    """By player: payoff = centre + scale * value.

    A value is in error by the roundoff times its size plus the floor.
    """

    values: Floats
    centres: tuple[Fraction, ...]
    scales: tuple[float, ...]
    floors: tuple[float, ...]


def rescale_rewards(numbers: Rationals, layout: Layout) -> Rewards:
    """Centres and scales are those of ordinary payoffs; penalties lie far beyond them."""
    is_ordinary = np.array([np.abs(row) <= _largest_ordinary(row) for row in numbers.floats])
    if not (is_ordinary.all() or _can_be_avoided(np.where(is_ordinary, 0, numbers.floats), layout)):
        is_ordinary[:] = True
    values, measures = np.empty(numbers.shape), []
    for player, row in enumerate(is_ordinary):
        rescaled = _rescale_by(numbers[player], row)
        scale = _scale(rescaled)
        np.multiply(rescaled.values, rescaled.unit / scale, out=values[player])
        measures.append((rescaled.centre, scale, 4 * rescaled.floor * rescaled.unit / scale))
    return Rewards(values, *zip(*measures, strict=True))


def _can_be_avoided(huge: Floats, layout: Layout) -> bool:
    """Whether most states have a profile that neither pays anything huge nor tempts anyone with it.

    If not, the huge payoffs are the stakes of the game.
    """
    is_calm = np.count_nonzero(huge, axis=0) == 0
    for player, row in enumerate(huge):
        resets = layout.resets(player)
        is_calm &= np.bincount(resets, row > 0, layout.cells)[resets] == 0
    return bool(maxima(is_calm, layout.cell_starts).mean() >= 0.5)


def _rescale_by(numbers: Rationals, is_ordinary: Bools) -> Rescaled:
    if is_ordinary.all():
        return rescale(numbers)
    ordinary = rescale(numbers[is_ordinary])
    values = (numbers.floats - float(ordinary.centre)) / ordinary.unit
    values[is_ordinary] = ordinary.values
    return replace(ordinary, values=values)


def _scale(rescaled: Rescaled) -> float:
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
