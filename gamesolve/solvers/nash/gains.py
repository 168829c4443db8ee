"""Payoffs in the form that the searches for any number of players work on."""

import numpy as np

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Floats

# Leaves room to multiply by any precision without overflow.
_DEEPEST = 1e200


def scaled_gains(game: Game) -> list[Floats]:
    """Each payoff less that of the best reply, in units of the player's payoff scale.

    Equilibria and logit responses stay the same, and what no action can change cannot drown
    the rest in rounding.
    """
    gains = []
    for player, rescaled in enumerate(game.rescaled):
        tensor = rescaled.values - rescaled.values.max(axis=player, keepdims=True)
        scale = game.scales[player] / rescaled.unit
        np.maximum(tensor, -_DEEPEST * scale, out=tensor)
        tensor /= scale
        gains.append(tensor)
    return gains
