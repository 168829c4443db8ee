"""What a solver proposes and the verifier judges: a mixed profile or a joint distribution."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Array, Exacts, Ints, is_exact
from gamesolve.numerics.rationals import as_fractions, over_common_denominator

Concept = Literal["nash", "ce", "cce", "qre", "maximin", "markov-perfect"]

# A probability vector per player: all floats, or all Fractions in arrays of objects.
Profile: TypeAlias = Sequence[Array]


@dataclass(frozen=True)
class Joint:
    """A distribution over action profiles: a row of `cells` for each probability, none repeated."""

    cells: Ints
    probabilities: Array

    @classmethod
    def from_tensor(cls, tensor: Array) -> "Joint":
        used = tensor != 0
        return cls(np.argwhere(used), tensor[used])

    def marginals(self, shape: Sequence[int]) -> tuple[Array, ...]:
        exact = is_exact(self.probabilities)
        weights, total = (
            over_common_denominator(self.probabilities) if exact else (self.probabilities, 1)
        )
        sums = tuple(np.zeros(size, dtype=weights.dtype) for size in shape)
        for actions, own in zip(self.cells.T, sums, strict=True):
            np.add.at(own, actions, weights)
        return tuple(as_fractions(own, total) for own in sums) if exact else sums


Point: TypeAlias = Profile | Joint


def pure_strategy(size: int, action: int) -> Exacts:
    strategy = np.full(size, Fraction(0))
    strategy[action] = Fraction(1)
    return strategy


def pure_profile(shape: Sequence[int], cell: Sequence[int] | Ints) -> tuple[Exacts, ...]:
    return tuple(pure_strategy(size, action) for size, action in zip(shape, cell, strict=True))


def is_exact_point(point: Point) -> bool:
    return is_exact(point.probabilities) if isinstance(point, Joint) else all(map(is_exact, point))


def in_floats(point: Point) -> Point:
    if isinstance(point, Joint):
        return Joint(point.cells, point.probabilities.astype(np.float64))
    return tuple(strategy.astype(np.float64) for strategy in point)
