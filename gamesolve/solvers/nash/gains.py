"""Payoffs in the form that the searches for any number of players work on."""

import numpy as np

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Bools, Floats, Ints, Stop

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


def drop_dominated(gains: list[Floats], stop: Stop) -> list[Ints]:
    """The actions left when those no better anywhere than another go, one by one.

    An equilibrium of what is left is one of the whole game, though some may be lost.
    """
    kept = [np.arange(size) for size in gains[0].shape]
    player, unchanged = 0, 0
    while unchanged < len(kept) and not stop():
        tensor = gains[player][np.ix_(*kept)]
        rows = np.moveaxis(tensor, player, 0).reshape(len(kept[player]), -1)
        undominated = _undominated(rows, stop)
        unchanged = unchanged + 1 if undominated.all() else 1
        kept[player] = kept[player][undominated]
        player = (player + 1) % len(kept)
    return kept


def _undominated(rows: Floats, stop: Stop) -> Bools:
    alive = np.ones(len(rows), dtype=bool)
    best = rows == rows.max(axis=0)
    needed = best[:, best.sum(axis=0) == 1].any(axis=1)
    # Only best replies are tried as the better action, which keeps a long list of actions quick.
    rivals = np.unique(rows.argmax(axis=0))
    for rival in rivals.tolist():
        doubtful = np.flatnonzero(alive & ~needed)
        if not len(doubtful) or stop():
            break
        if alive[rival]:
            alive[doubtful] = (rows[doubtful] > rows[rival]).any(axis=1) | (doubtful == rival)
    return alive
