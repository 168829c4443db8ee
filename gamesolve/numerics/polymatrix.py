"""Every action's value under a mixed profile, and its derivative by every other probability.

A profile is one flat vector here: the players' strategies end to end.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Ints


class Polymatrix:
    """A payoff tensor per player, laid out to be linearised at many profiles."""

    def __init__(self, tensors: Sequence[Array]) -> None:
        self.tensors = tensors
        self.shape: tuple[int, ...] = tensors[0].shape
        bounds = np.cumsum([0, *self.shape])
        self.size = int(bounds[-1])
        self.starts: Ints = bounds[:-1]
        self.slices = [slice(start, end) for start, end in pairwise(bounds.tolist())]
        self.owners: Ints = np.repeat(np.arange(len(self.shape)), self.shape)
        self._batches = [_Batch(tensors, self.starts, size) for size in sorted(set(self.shape))]

    def split(self, profile: Floats) -> list[Floats]:
        return [profile[own] for own in self.slices]

    def normalised(self, weights: Floats) -> Floats:
        return weights / np.add.reduceat(weights, self.starts)[self.owners]

    def leaders(self, scores: Floats) -> Ints:
        """Where each player's highest score stands in a flat vector; the first, in a tie."""
        return np.lexsort((-scores, self.owners))[self.starts]

    def linearise(self, profile: Floats) -> tuple[Floats, Floats]:
        """The actions' values, and the matrix of d value[a] / d profile[b].

        A player's own block is zero. The strategies need not be distributions, nor floats.
        """
        values, jacobian = np.empty_like(profile), np.zeros(self.size**2, profile.dtype)
        for batch in self._batches:
            batch.fill(profile, values, jacobian)
        return values, jacobian.reshape(self.size, self.size)


class _Batch:
    """The players with one number of actions, whose tensors are contracted in the same calls.

    Each tensor has the opponents' axes first, from the longest down, and the player's own last.
    """

    def __init__(self, tensors: Sequence[Floats], starts: Ints, own_size: int) -> None:
        shape = tensors[0].shape
        by_size = sorted(range(len(shape)), key=lambda player: -shape[player])
        players = [player for player in by_size if shape[player] == own_size]
        opponents = [[other for other in by_size if other != player] for player in players]
        self.tensors = np.array(
            [tensors[p].transpose(*others, p) for p, others in zip(players, opponents, strict=True)]
        )
        self.rows = starts[players][:, None] + np.arange(own_size)
        # For each opposing axis, where its probabilities stand in a profile.
        self.columns = [
            starts[list(axis)][:, None, None] + np.arange(shape[axis[0]])
            for axis in zip(*opponents, strict=True)
        ]
        self.entries = [
            self.rows[:, None, None, :] * sum(shape) + columns[:, 0, :, None, None]
            for columns in self.columns
        ]

    def fill(self, profile: Floats, values: Floats, jacobian: Floats) -> None:
        count, own_size = self.rows.shape
        strategies = [profile[columns] for columns in self.columns]
        partial = self.tensors
        for strategy, later, entries in zip(
            strategies, _later_products(strategies), self.entries, strict=True
        ):
            size = strategy.shape[2]
            cube = partial.reshape(count, size, -1, own_size)
            jacobian[entries] = cube if later is None else later[:, None] @ cube
            partial = strategy @ partial.reshape(count, size, -1)
        values[self.rows] = partial.reshape(count, own_size)


def _later_products(strategies: list[Floats]) -> list[Floats | None]:
    """For each axis, the chance of each cell of the axes after it; None for the last."""
    products: list[Floats | None] = [None] if strategies else []
    for strategy in strategies[:0:-1]:
        later = products[-1]
        if later is not None:
            strategy = (strategy.transpose(0, 2, 1) * later).reshape(len(strategy), 1, -1)
        products.append(strategy)
    return products[::-1]
