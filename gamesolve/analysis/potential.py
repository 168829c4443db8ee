"""An exact potential (Monderer and Shapley 1996), or four profiles that rule one out."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import EPSILON, Array, Number, Stop, never
from gamesolve.numerics.stopping import poll
from gamesolve.numerics.whole_numbers import whole_numbers

Cell = tuple[int, ...]

_FEW_PAYOFFS = 20_000
# Rounding is excused only up to this fraction of the smallest payoff scale.
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Potential:
    """Integers over a denominator, or floats that miss no gain by more than `error`.

    It rises with the mover's payoff, and is 0 where everybody plays their first action.
    """

    values: Array
    denominator: int = 1
    error: float = 0.0

    @property
    def is_exact(self) -> bool:
        return bool(self.values.dtype != np.float64)

    def at(self, cell: Sequence[int]) -> Number:
        value = self.values[tuple(cell)]
        return Fraction(int(value), self.denominator) if self.is_exact else float(value)


@dataclass(frozen=True)
class Square:
    """Two players switch in turn and switch back. Move k leads from cell k to the next."""

    cells: tuple[Cell, ...]
    movers: tuple[int, ...]

    def gains(self, game: Game) -> list[Fraction]:
        ends = zip(self.movers, self.cells, (*self.cells[1:], self.cells[0]), strict=True)
        pairs = [game.numbers[(mover, *np.transpose(cells))].fractions() for mover, *cells in ends]
        return [after - before for before, after in pairs]

    def reversed(self) -> "Square":
        return Square((self.cells[0], *self.cells[:0:-1]), self.movers[::-1])


def find_potential(game: Game, exact: bool | None = None, stop: Stop = never) -> Potential | Square:
    """A potential checked in every cell, or a square whose gains have a positive sum, exactly.

    Unless `exact`, a game that is a potential game but for the rounding of floats counts as one.
    """
    if (integers := game.numbers.short_decimals()) is not None:
        return _proven(game, _integrate(*integers, 0, stop))
    largest = max(float(game.payoffs.max()), -float(game.payoffs.min()))
    rounding = 16 * len(game.shape) * EPSILON * largest + 1e-320
    rough = _integrate(game.payoffs, 1, rounding, stop)
    if isinstance(rough, Square) and sum(rough.gains(game)) != 0:
        return _proven(game, rough)
    if isinstance(rough, Square) or exact or rounding > _NEGLIGIBLE * min(game.scales):
        return _proven(game, _integrate(*whole_numbers(game.numbers, stop), 0, stop))
    if game.payoffs.size <= _FEW_PAYOFFS:
        found = _integrate(*game.integers, 0, stop)
        if isinstance(found, Potential):
            return found
    return Potential(rough.values, error=3 * rounding)


def _proven(game: Game, found: Potential | Square) -> Potential | Square:
    if isinstance(found, Potential):
        return found
    total = sum(found.gains(game))
    if not total:
        raise ArithmeticError("a cycle was proposed whose gains cancel")
    return found if total > 0 else found.reversed()


def _integrate(payoffs: Array, denominator: int, slack: float, stop: Stop) -> Potential | Square:
    """Free one player after another from their first action, and check all who are free.

    The potential so far was right, so a mismatch lies in a square with the newly freed player.
    """
    count = len(payoffs)
    values = np.zeros((), dtype=payoffs.dtype)
    for newest in range(count):
        part = payoffs.reshape(*payoffs.shape[: newest + 2], -1)[..., 0]
        values = values[..., None] + (part[newest] - part[newest][..., :1])
        for player in range(newest + 1):
            poll(stop)
            rest = part[player] - values
            rest -= rest.take([0], player)
            if rest.max() > slack or rest.min() < -slack:
                cell = np.unravel_index((np.abs(rest) > slack).argmax(), rest.shape)
                return _square([*map(int, cell), *[0] * (count - newest - 1)], player, newest)
    return Potential(values, denominator)


def _square(corner: list[int], first: int, second: int) -> Square:
    def without(*players: int) -> Cell:
        return tuple(0 if player in players else action for player, action in enumerate(corner))

    cells = without(first, second), without(second), without(), without(first)
    return Square(cells, (first, second, first, second))
