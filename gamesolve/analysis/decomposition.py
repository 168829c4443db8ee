"""A game as the sum of its potential, harmonic and non-strategic parts, and their sizes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from gamesolve.model.amounts import amount
from gamesolve.model.game import Game
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import EPSILON, Array, Exacts, Floats, Number, Stop, is_exact
from gamesolve.numerics.decomposition import harmonic_imbalance, strategic_parts
from gamesolve.numerics.rationals import as_fractions
from gamesolve.numerics.stopping import poll
from gamesolve.numerics.whole_numbers import quotients, whole_numbers

# Beside payoffs this many times larger than the gains from switching, floats lose the gains.
_HARMFUL_OFFSET = 1e4


@dataclass(frozen=True, eq=False)
class Part:
    """A tensor per player, in the game's own sense: Python ints over a denominator, or floats."""

    tensors: tuple[Array, ...]
    denominator: int
    square: Fraction  # of the norm in which each player counts once per action

    @cached_property
    def payoffs(self) -> Floats:
        return quotients(np.array(self.tensors), self.denominator) + 0.0

    @cached_property
    def exact(self) -> Exacts | None:
        tensors = self.tensors
        return as_fractions(np.array(tensors), self.denominator) if is_exact(tensors[0]) else None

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
    potential, harmonic, factor = strategic_parts(payoffs.copy(), stop)
    means = [
        tensor.sum(axis=player, keepdims=True) * (factor // game.shape[player])
        for player, tensor in enumerate(payoffs)
    ]
    for player, mean in enumerate(means):
        poll(stop)
        if (potential[player] + harmonic[player] + mean != payoffs[player] * factor).any():
            raise ArithmeticError("the parts do not add up to the game")
    if harmonic_imbalance(harmonic).any():
        raise ArithmeticError("the harmonic part is not harmonic")
    parts = _parts(game, potential, harmonic, means, denominator * factor, stop)
    return Decomposition(game=game, parts=parts, exact=True)


def decompose_in_floats(game: Game, stop: Stop) -> Decomposition:
    """A strategic part that is no larger than rounding noise is taken to be zero."""
    gains = _gains(game, stop)
    # A power of two changes no digit, and keeps sums over many cells within range.
    unit = math.ldexp(1.0, math.frexp(_magnitude(gains))[1])
    gains /= unit
    potential, harmonic, _ = strategic_parts(gains, stop)
    rest = harmonic_imbalance(harmonic)
    imbalance = _magnitude(rest) / sum(game.shape)
    noise = 64 * EPSILON * math.sqrt(max(game.shape) * len(game.shape))
    if imbalance > 1e-9:
        raise ArithmeticError("the harmonic part is not harmonic")
    for part in (potential, harmonic):
        poll(stop)
        part *= game.sign * unit if _magnitude(part) > noise else 0.0
    means, error = [], imbalance * unit
    for player, tensor in enumerate(game.payoffs):
        poll(stop)
        means.append(game.sign * tensor.mean(axis=player, keepdims=True))
        np.add(potential[player], harmonic[player], out=rest)
        rest += means[player]
        (np.subtract if game.sign > 0 else np.add)(rest, tensor, out=rest)
        error = max(error, _magnitude(rest))
    parts = _parts(game, potential, harmonic, means, 1, stop)
    return Decomposition(game=game, parts=parts, error=error)


def _gains(game: Game, stop: Stop) -> Floats:
    """What each player gains by leaving their first action, which is all that is strategic."""
    gains = np.empty(game.payoffs.shape)
    for player, (payoffs, own) in enumerate(zip(game.payoffs, gains, strict=True)):
        poll(stop)
        np.subtract(payoffs, payoffs.take([0], player), out=own)
        if _magnitude(payoffs) > _HARMFUL_OFFSET * _magnitude(own) and game.shape[player] > 1:
            integers, denominator = whole_numbers(game.numbers[player], stop)
            own[...] = quotients(integers - integers.take([0], player), denominator)
    return gains


def _magnitude(tensor: Floats) -> float:
    return max(float(tensor.max()), -float(tensor.min()))


def _parts(
    game: Game, potential: Array, harmonic: Array, means: list[Array], denominator: int, stop: Stop
) -> dict[str, Part]:
    parts = {}
    named = {"potential": [*potential], "harmonic": [*harmonic], "nonstrategic": means}
    for name, tensors in named.items():
        square = Fraction(0)
        for size, tensor in zip(game.shape, tensors, strict=True):
            poll(stop)
            square += _sum_of_squares(tensor) * size * (potential[0].size // tensor.size)
        whole = tuple(np.broadcast_to(tensor, game.shape) for tensor in tensors)
        parts[name] = Part(whole, denominator, square / denominator**2)
    return parts


def _sum_of_squares(tensor: Array) -> Fraction:
    if is_exact(tensor):
        return Fraction((tensor * tensor).sum())
    if 1e-200 < (square := float(np.vdot(tensor, tensor))) < math.inf:
        return Fraction(square)
    unit = _magnitude(tensor) or 1.0
    scaled = tensor / unit
    return Fraction(float(np.vdot(scaled, scaled))) * Fraction(unit) ** 2
