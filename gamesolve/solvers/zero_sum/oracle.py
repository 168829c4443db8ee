"""What an oracle method needs to know of a zero-sum game, which may be too large to write down."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.mixture import Action, Mixture
from gamesolve.numerics.arrays import Array, Floats, is_exact, spread
from gamesolve.numerics.matrix_game.certify import might_be_best
from gamesolve.numerics.rationals import Rationals, over_common_denominator

# Gathering a column costs about this many times as much as streaming past it.
_GATHER_COST = 16


class Oracle(Protocol[Action]):
    def payoffs(self, rows: Sequence[Action], columns: Sequence[Action]) -> Rationals:
        """The first player's payoff for each pair. The second player minimises it."""

    def best_replies(
        self, player: int, opposing: Sequence[Action], weights: Array, count: int
    ) -> list[Action]:
        """From 1 to `count` of the player's best replies to a mixture, the very best first.

        If the weights are Fractions, the first reply must be best in exact arithmetic.
        """


class MatrixOracle:
    """The oracle of a game that is written down. Actions are positions."""

    def __init__(self, game: Game) -> None:
        self.numbers, self.rescaled = game.numbers[0], game.rescaled[0]

    def payoffs(self, rows: Sequence[int], columns: Sequence[int]) -> Rationals:
        return self.numbers[np.ix_(rows, columns)]

    def best_replies(
        self, player: int, opposing: Sequence[int], weights: Array, count: int
    ) -> list[int]:
        payoffs = self._expected(player, opposing, weights.astype(np.float64))
        ranked = np.argsort(-payoffs, kind="stable")[:count] if count > 1 else [payoffs.argmax()]
        replies = [int(action) for action in ranked]
        if not is_exact(weights):
            return replies
        close = np.flatnonzero(might_be_best(payoffs, self.rescaled, len(weights))).tolist()
        integers, _ = facing(self, player, close, opposing).integers()
        best: int = close[(integers @ over_common_denominator(weights)[0]).argmax()]
        return [best, *(action for action in replies if action != best)][:count]

    def _expected(self, player: int, opposing: Sequence[int], weights: Floats) -> Floats:
        values = self.rescaled.values.T if player else self.rescaled.values
        if len(opposing) * _GATHER_COST < values.shape[1]:
            values = values[:, list(opposing)]
        else:
            weights = spread(weights, list(opposing), values.shape[1])
        return -(values @ weights) if player else values @ weights


def facing(
    oracle: Oracle[Action], player: int, own: Sequence[Action], opposing: Sequence[Action]
) -> Rationals:
    """What the player maximises, with a row for each of their own actions."""
    if player == 0:
        return oracle.payoffs(own, opposing)
    return -oracle.payoffs(opposing, own).rearranged(np.transpose)


def as_vectors(mixtures: Sequence[Mixture[int]], shape: Sequence[int]) -> tuple[Array, ...]:
    """Mixtures of positions, each with a probability for every action."""
    return tuple(
        spread(mixture.weights, mixture.actions, size)
        for mixture, size in zip(mixtures, shape, strict=True)
    )
