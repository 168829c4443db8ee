"""Solve a matrix game exactly, from a basis that floats proposed.

A right basis costs two linear solves. A wrong one is mended by the method of `simplex`, with
linear solves in place of a table, since every entry of a table would be a long number.
"""

import random
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Ints
from gamesolve.numerics.matrix_game.basis import Basis, Effort, Solution
from gamesolve.numerics.stoppable import multiply_stoppably, solve_stoppably
from gamesolve.numerics.stopping import Stopped, poll

# Numerators, and their positive denominator.
_Vector = tuple[Exacts, int]

_PERTURBATION_BITS = 30
_FRACTIONS_PER_POLL = 16
_OVERHEAD = 8  # a solve costs as much as if its basis had this many more actions


class _Singular(Exception):
    """The basis has no unique solution."""


def solve_integer_game(
    matrix: Exacts, basis: Basis | None = None, effort: Effort | None = None
) -> Solution | None:
    """Optimal strategies for a matrix of Python ints. None only if the effort is spent first."""
    effort = effort or Effort()
    try:
        return _optimise(matrix, basis or Basis.pure(matrix), effort)
    except _Singular:
        return solve_integer_game(matrix, None, effort)
    except Stopped:
        return None


def _optimise(matrix: Exacts, basis: Basis, effort: Effort) -> Solution:
    rows, columns = slice(len(matrix)), slice(len(matrix), sum(matrix.shape))
    sides = _Side(-matrix.T, rows, columns, effort), _Side(matrix, columns, rows, effort)
    used = basis.mask(matrix.shape)
    values = [side.values(used) for side in sides]
    path = _pivots(sides, used, values)
    while any(min(numerators[:-1]) < 0 for numerators, _ in values):
        if effort.is_spent():
            raise Stopped
        next(path)
        effort.pivots += 1
        if effort.on_basis:
            effort.on_basis("exact", Basis.from_mask(used, len(matrix)))
    value = Fraction(values[1][0][-1], values[1][1])
    strategies = sides[0].strategy(values[0]), sides[1].strategy(values[1])
    return Solution(strategies, value, value, Basis.from_mask(used, len(matrix)))


class _Side:
    """One player's equations: `losses @ weights + slacks = value` and `sum(weights) = 1`.

    A vector has an entry per action (the player's own weights, the opponent's slacks), then the
    value. Each action's entry is basic on exactly one of the two sides.
    """

    def __init__(self, losses: Exacts, own: slice, opposing: slice, effort: Effort) -> None:
        self.losses, self.own, self.opposing, self.effort = losses, own, opposing, effort

    def values(self, used: Bools) -> _Vector:
        right = np.zeros(len(self.losses) + 1, dtype=object)
        right[-1] = 1
        return self.solve(used, right)

    def solve(self, used: Bools, right: Exacts) -> _Vector:
        """The basic variables for another right-hand side."""
        basis = Basis(used[self.opposing].nonzero()[0], used[self.own].nonzero()[0])
        size, effort = len(basis.rows) + _OVERHEAD, self.effort
        effort.exact_work += size * size * (size + len(self.losses) // 4)
        if effort.exact_work > effort.max_exact_work:
            raise Stopped
        system = basis.bordered(self.losses)
        solved = solve_stoppably(system, right[np.append(basis.rows, -1)], effort.stop)
        if solved is None:
            raise _Singular
        numerators, denominator = solved
        weights, value = numerators[:-1], numerators[-1]
        spare = (~used[self.opposing]).nonzero()[0]
        vector = np.zeros(len(used) + 1, dtype=object)
        vector[self.own][basis.columns], vector[-1] = weights, value
        losses = multiply_stoppably(self.losses[spare][:, basis.columns], weights, effort.stop)
        vector[self.opposing][spare] = right[spare] * denominator + value - losses
        return vector, denominator

    def left_side(self, vector: Exacts) -> Exacts:
        """What the equations come to at these weights and slacks."""
        own = vector[self.own].nonzero()[0]
        weights = vector[self.own][own]
        left = np.empty(len(self.losses) + 1, dtype=object)
        left[:-1], left[-1] = self.losses[:, own] @ weights + vector[self.opposing], sum(weights)
        return left

    def perturbation(self, used: Bools, draws: random.Random) -> Exacts:
        """A right-hand side that raises each basic variable by an irregular amount."""
        low = 1 << _PERTURBATION_BITS
        vector = np.array([draws.randrange(low, 2 * low) for _ in used], dtype=object)
        vector[self.own][~used[self.own]] = 0
        vector[self.opposing][used[self.opposing]] = 0
        vector[self.opposing] *= self.losses.max() - self.losses.min() or 1
        return self.left_side(vector)

    def strategy(self, values: _Vector) -> Exacts:
        numerators, denominator = values
        tops = numerators[self.own]
        strategy = np.full(len(tops), Fraction(0))
        for done, action in enumerate(tops.nonzero()[0].tolist(), 1):
            if done % _FRACTIONS_PER_POLL == 0:
                poll(self.effort.stop)
            strategy[action] = Fraction(tops[action], denominator)
        return strategy


def _pivots(sides: tuple[_Side, _Side], used: Bools, values: list[_Vector]) -> Iterator[None]:
    """Update `used` and `values` by one pivot for each item. Ask only while a value is negative."""
    draws = random.Random(0)
    while True:
        rights = [side.perturbation(used, draws) for side in sides]
        previous = None
        while True:
            shifts = [side.solve(used, right) for side, right in zip(sides, rights, strict=True)]
            level, player, failing = max(_failures(values, shifts))
            if level == previous:
                break  # only a tie could start a cycle, and a new perturbation ends it
            previous, other = level, 1 - player
            entering = np.zeros(len(used), dtype=object)
            entering[failing] = 1
            rates, _ = sides[other].solve(used, sides[other].left_side(entering))
            blocking = _first_to_block(values[other], shifts[other], level, rates)
            used[[failing, blocking]] ^= True
            values[:] = [side.values(used) for side in sides]
            yield


def _failures(values: list[_Vector], shifts: list[_Vector]) -> Iterator[tuple[Fraction, int, int]]:
    """For each side, the level of perturbation below which a variable first turns negative."""
    for player, ((tops, bottom), (shift_tops, shift_bottom)) in enumerate(
        zip(values, shifts, strict=True)
    ):
        if len(negative := (tops[:-1] < 0).nonzero()[0]):
            action = _least_ratio(tops, shift_tops, negative)
            yield (
                Fraction(-tops[action] * shift_bottom, shift_tops[action] * bottom),
                player,
                action,
            )


def _first_to_block(values: _Vector, shifts: _Vector, level: Fraction, rates: Exacts) -> int:
    room = values[0] * (shifts[1] * level.denominator) + shifts[0] * (values[1] * level.numerator)
    return _least_ratio(room, rates, (rates[:-1] > 0).nonzero()[0])


def _least_ratio(tops: Exacts, bottoms: Exacts, among: Ints) -> int:
    best, *others = among.tolist()
    for index in others:
        if tops[index] * bottoms[best] < tops[best] * bottoms[index]:
            best = index
    return int(best)
