"""A game as the sum of its potential, harmonic and non-strategic parts, and their sizes."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from gamesolve.model.amounts import amount
from gamesolve.model.game import Game
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import EPSILON, Array, Exacts, Floats, Number, Stop, is_exact, never
from gamesolve.numerics.decomposition import potential_function, split
from gamesolve.numerics.rationals import as_fractions
from gamesolve.numerics.stopping import poll
from gamesolve.numerics.whole_numbers import quotients, whole_numbers

# Beside payoffs this many times larger than the gains from switching, floats lose the gains.
_HARMFUL_OFFSET = 1e4


@dataclass(frozen=True, eq=False)
class Part:
    """A tensor per player, in the game's own sense, which takes no room until it is asked for."""

    tensors: Callable[[], Array]
    denominator: int | None  # of Python ints; floats have none
    square: Fraction  # of the norm in which each player counts once per action

    @cached_property
    def payoffs(self) -> Floats:
        return quotients(self.tensors(), self.denominator or 1) + 0.0

    @cached_property
    def exact(self) -> Exacts | None:
        return as_fractions(self.tensors(), self.denominator) if self.denominator else None

    @property
    def norm(self) -> float:
        """The square itself may be beyond the range of floats."""
        halvings = (self.square.numerator.bit_length() - self.square.denominator.bit_length()) // 2
        return math.ldexp(math.sqrt(self.square / Fraction(4) ** halvings), halvings)


@dataclass(frozen=True, kw_only=True, eq=False)
class Decomposition(Report):
    """`parts` is empty if it was stopped. `error` is the worst mismatch that the checks found."""

    view: ClassVar[str] = "decomposition"

    game: Game
    parts: Mapping[str, Part] = field(default_factory=dict)
    exact: bool = False
    error: float = 0.0

    def share(self, name: str, strategic: bool = False) -> Number | None:
        """Of the game's squared norm, or of that without the non-strategic part."""
        among = ("potential", "harmonic") if strategic else self.parts
        total = sum(self.parts[other].square for other in among)
        if not total or name not in among:
            return None
        share = self.parts[name].square / total
        return share if self.exact else float(share)

    def findings(self) -> dict[str, Any]:
        parts = {
            name: {
                "norm": part.norm,
                **amount("share", self.share(name)),
                **amount("strategic_share", self.share(name, strategic=True)),
                "payoffs": part.payoffs.tolist(),
                "exact_payoffs": plain(part.exact),
            }
            for name, part in self.parts.items()
        }
        return {"status": "partial" if self.stopped else "solved", "parts": parts}


def decompose_exactly(game: Game, stop: Stop) -> Decomposition:
    integers, denominator = whole_numbers(game.numbers, stop)
    payoffs = integers.astype(object) * game.sign
    function, factor = potential_function(payoffs.copy(), stop)
    potential, harmonic = np.empty_like(payoffs), payoffs.copy()
    common, means = factor * math.lcm(*game.shape), []
    for player, (size, tensor) in enumerate(zip(game.shape, payoffs, strict=True)):
        poll(stop)
        split(harmonic[player], player, function, factor, potential[player])
        means.append(tensor.sum(axis=player, keepdims=True) * (common // size))
        if (potential[player] + harmonic[player] + means[player] != tensor * common).any():
            raise ArithmeticError("the parts do not add up to the game")
    if np.tensordot(np.array(game.shape, object), harmonic, 1).any():
        raise ArithmeticError("the harmonic part is not harmonic")
    named = {"potential": [*potential], "harmonic": [*harmonic], "nonstrategic": means}
    parts = {name: _part(game, named[name], denominator * common, stop) for name in named}
    return Decomposition(game=game, parts=parts, exact=True)


def decompose_in_floats(game: Game, stop: Stop) -> Decomposition:
    """A strategic part that is no larger than rounding noise is taken to be zero."""
    strategic = _StrategicParts(game, stop)
    unit, imbalance = strategic.unit, np.zeros(game.shape)
    sizes, squares, means, error = [0.0, 0.0], [Fraction(0)] * 2, [], 0.0
    for player, (potential, harmonic) in enumerate(strategic.by_player(stop)):
        for index, tensor in enumerate((potential, harmonic)):
            sizes[index] = max(sizes[index], _magnitude(tensor))
            squares[index] += _sum_of_squares(tensor) * game.shape[player] * Fraction(unit) ** 2
        means.append(game.payoffs[player].mean(axis=player, keepdims=True))
        rest = np.add(potential, harmonic, out=potential)
        rest *= unit
        rest += means[player]
        rest -= game.payoffs[player]
        error = max(error, _magnitude(rest))
        imbalance += np.multiply(harmonic, game.shape[player], out=harmonic)
    if (net_flow := _magnitude(imbalance) / sum(game.shape)) > 1e-9:
        raise ArithmeticError("the harmonic part is not harmonic")
    noise = 64 * EPSILON * math.sqrt(max(game.shape) * len(game.shape))
    parts = {}
    for index, name in enumerate(("potential", "harmonic")):
        if sizes[index] > noise:
            parts[name] = Part(partial(strategic.tensors, index), None, squares[index])
        else:
            parts[name] = Part(partial(np.zeros, game.payoffs.shape), None, Fraction(0))
            error += sizes[index] * unit
    parts["nonstrategic"] = _part(game, [game.sign * mean for mean in means], None, stop)
    return Decomposition(game=game, parts=parts, error=max(error, net_flow * unit))


class _StrategicParts:
    """In floats, one player at a time: in a large game, fresh memory costs more than arithmetic."""

    def __init__(self, game: Game, stop: Stop) -> None:
        self._game, self._payoffs = game, list(game.payoffs)
        gains, largest = np.empty(game.shape), 0.0
        for player, payoffs in enumerate(game.payoffs):
            poll(stop)
            size = _magnitude(np.subtract(payoffs, payoffs.take([0], player), out=gains))
            if _magnitude(payoffs) > _HARMFUL_OFFSET * size and game.shape[player] > 1:
                integers, denominator = whole_numbers(game.numbers[player], stop)
                self._payoffs[player] = quotients(
                    integers - integers.take([0], player), denominator
                )
                size = _magnitude(self._payoffs[player])
            largest = max(largest, size)
        # A power of two changes no digit, and keeps sums over many cells within range.
        self.unit = math.ldexp(1.0, math.frexp(largest)[1])
        self._function, self._factor = potential_function(self._gains(gains), stop)

    def by_player(self, stop: Stop) -> Iterator[tuple[Floats, Floats]]:
        """The potential and harmonic parts over `unit`, always in the same two arrays."""
        potential = np.empty(self._game.shape)
        for player, gains in enumerate(self._gains(np.empty(self._game.shape))):
            poll(stop)
            split(gains, player, self._function, self._factor, potential)
            yield potential, gains

    def tensors(self, index: int) -> Floats:
        """One of the two parts, for all players, in the game's own sense."""
        whole = np.empty(self._game.payoffs.shape)
        for own, parts in zip(whole, self.by_player(never), strict=True):
            np.multiply(parts[index], self._game.sign * self.unit, out=own)
        return whole

    def _gains(self, out: Floats) -> Iterator[Floats]:
        """What each player gains by leaving their first action, which is all that is strategic."""
        for player, payoffs in enumerate(self._payoffs):
            np.subtract(payoffs, payoffs.take([0], player), out=out)
            out /= self.unit
            yield out


def _magnitude(tensor: Floats) -> float:
    return max(float(tensor.max()), -float(tensor.min()))


def _part(game: Game, tensors: Sequence[Array], denominator: int | None, stop: Stop) -> Part:
    square = Fraction(0)
    for size, tensor in zip(game.shape, tensors, strict=True):
        poll(stop)
        square += _sum_of_squares(tensor) * size * (math.prod(game.shape) // tensor.size)
    whole = [np.broadcast_to(tensor, game.shape) for tensor in tensors]
    return Part(partial(np.array, whole), denominator, square / (denominator or 1) ** 2)


def _sum_of_squares(tensor: Array) -> Fraction:
    if is_exact(tensor):
        return Fraction((tensor * tensor).sum())
    if 1e-200 < (square := float(np.vdot(tensor, tensor))) < math.inf:
        return Fraction(square)
    unit = _magnitude(tensor) or 1.0
    scaled = tensor / unit
    return Fraction(float(np.vdot(scaled, scaled))) * Fraction(unit) ** 2
