"""Which pure actions are best replies to the others' pure actions."""

import numpy as np

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Bools, Stop, never


def best_reply_mask(game: Game, player: int) -> Bools:
    """True in each cell where the player's action is exactly a best reply."""
    floats = game.payoffs[player]
    mask: Bools = floats == floats.max(axis=player, keepdims=True)
    if game.numbers.lookup is not None:
        # Rounding keeps the order of numbers, so only ties between floats can mislead.
        tied = mask & (mask.sum(axis=player, keepdims=True) > 1)
        if tied.any():
            ranks = np.full(game.shape, -1)
            integers, _ = game.numbers[(player, *tied.nonzero())].integers()
            ranks[tied] = np.unique(integers, return_inverse=True)[1]
            mask &= ranks == ranks.max(axis=player, keepdims=True)
    return mask


def pure_equilibria(game: Game, stop: Stop = never) -> Bools | None:
    """True in each cell that is an equilibrium; None if stopped."""
    stable = best_reply_mask(game, 0)
    for player in range(1, len(game.shape)):
        if stop():
            return None
        stable &= best_reply_mask(game, player)
    return stable
