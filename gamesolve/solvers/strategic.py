"""Take out a huge term in a player's payoff that depends only on what the others do.

Such a term changes no gain from switching action, and so no equilibrium, but floats lose the
gains beside it.
"""

import numpy as np

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Stop, never
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.stopping import Stopped
from gamesolve.numerics.whole_numbers import exact_quotients, whole_numbers

# A term this many times the payoff scale is taken out.
_HUGE = 100


def with_plain_gains(game: Game, stop: Stop = never) -> Game:
    """A game with the same gains from every deviation. Most often it is the game itself."""
    players = range(len(game.shape))
    if not any(_is_swamped(game, player) for player in players):
        return game
    try:
        numbers = Rationals.stack([_levelled(game, player, stop) for player in players])
    except Stopped:
        return game
    return Game(numbers, players=game.players, actions=game.actions)


def _is_swamped(game: Game, player: int) -> bool:
    """Whether some choice of the others puts all the player's payoffs far from the usual ones."""
    far = _HUGE * game.scales[player]
    if game.scalings[player].unit <= far:
        return False
    rescaled = game.rescaled[player]
    return bool(np.abs(rescaled.values).min(axis=player).max() * rescaled.unit > far)


def _levelled(game: Game, player: int, stop: Stop) -> Rationals:
    """Measured from the least unusual payoff against each choice of the others."""
    integers, denominator = whole_numbers(game.numbers[player], stop)
    usual = np.abs(game.rescaled[player].values).argmin(axis=player, keepdims=True)
    gains = integers - np.take_along_axis(integers, usual, player)
    return exact_quotients(gains, denominator)
