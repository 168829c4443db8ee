"""Exact strategies as the verifier reads them: once each, however many equilibria share one."""

from typing import TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Exacts, Floats, Ints
from gamesolve.numerics.rationals import over_common_denominator

_MOST_REMEMBERED = 1024

# The actions that matter (None for all), and their values over a denominator.
ActionValues: TypeAlias = tuple[Ints | None, Exacts, int]


class Reading:
    """A strategy as whole numbers over a total, and the values of all replies to it, once known."""

    __slots__ = ("_fractions", "replies", "rounded", "total", "weights")

    def __init__(self, strategy: Exacts) -> None:
        self._fractions = strategy.copy()  # kept alive, so that no others get their addresses
        self.weights, self.total = checked_weights(strategy)
        self.replies: ActionValues | None = None
        chances = [weight / self.total if weight else 0.0 for weight in self.weights.tolist()]
        self.rounded: Floats = np.array(chances)


# Readings for one game, by player and by the addresses of a strategy's fractions. Fractions never
# change, so the same objects are the same strategy.
Memory: TypeAlias = dict[tuple[int, bytes], Reading]


def read_strategy(strategy: Exacts, player: int, memory: Memory) -> Reading:
    key = player, strategy.tobytes()
    if key not in memory:
        if len(memory) == _MOST_REMEMBERED:
            memory.clear()
        memory[key] = Reading(strategy)
    return memory[key]


def checked_weights(vector: Exacts) -> tuple[Exacts, int]:
    """Exact probabilities over a common denominator."""
    weights, total = over_common_denominator(vector)
    listed = weights.tolist()
    if min(listed) < 0 or sum(listed) != total:
        raise ArithmeticError("a solver proposed fractions that are no distribution")
    return weights, total
