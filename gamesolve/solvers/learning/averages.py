"""The time average of play, and how far it is from an equilibrium."""

import math
from dataclasses import dataclass
from functools import lru_cache
from operator import sub

from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint, Point
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.contraction import action_values, deviation_gains
from gamesolve.numerics.scaling import Rescaled
from gamesolve.solvers.strategic import with_plain_gains
from gamesolve.solvers.zero_sum.value import is_duel

# A game is steep where a player's payoff range is over this many times their payoff scale.
STEEPNESS = 16
# Beside payoffs this many times the scale, sums over many rounds would round the gains away.
_SWAMPING = 1e6
_levelled = lru_cache(maxsize=1)(with_plain_gains)


def seen_payoffs(game: Game) -> tuple[Rescaled, ...]:
    """What learners learn from: payoffs without any huge term that only the others control.

    In a duel such a term is a huge loss to the other player, who soon avoids it.
    """
    pairs = zip(game.scales, game.rescaled, strict=True)
    if all(own.unit < _SWAMPING * scale for scale, own in pairs) or is_duel(game):
        return game.rescaled
    return _levelled(game).rescaled


def relative_scales(game: Game) -> list[float]:
    """Each player's payoff scale, as a fraction of their payoff range."""
    return [scale / own.unit for scale, own in zip(game.scales, seen_payoffs(game), strict=True)]


def is_steep(game: Game) -> bool:
    return min(relative_scales(game)) * STEEPNESS < 1


@dataclass(frozen=True, eq=False)
class Tally:
    """The summed play of the first `rounds` rounds."""

    rounds: int
    totals: tuple[Floats, ...]
    joint: Floats | None
    swaps: tuple[Floats, ...]

    def __sub__(self, early: "Tally") -> "Tally":
        joint = None if self.joint is None or early.joint is None else self.joint - early.joint
        totals, swaps = map(sub, self.totals, early.totals), map(sub, self.swaps, early.swaps)
        return Tally(self.rounds - early.rounds, tuple(totals), joint, tuple(swaps))


@dataclass(frozen=True, eq=False)
class Average:
    """`regrets` are in payoff units; `shortfall` is the largest, as a fraction of its scale."""

    first_round: int
    last_round: int
    strategies: tuple[Floats, ...]
    joint: Floats | None
    regrets: tuple[float, ...]
    shortfall: float

    @property
    def gap(self) -> float:
        return max(self.regrets)

    def point(self) -> Point:
        return self.strategies if self.joint is None else Joint.from_tensor(self.joint)


def assess(game: Game, concept: Concept, tally: Tally, without: Tally | None = None) -> Average:
    """The average of a tally, less its first rounds. Its regrets only screen for the verifier."""
    kept = tally if without is None else tally - without
    strategies = tuple([total / math.fsum(total.tolist()) for total in kept.totals])
    joint = None if kept.joint is None else kept.joint / kept.joint.sum()
    regrets, shortfall = [], 0.0
    for player, own in enumerate(seen_payoffs(game)):
        if kept.swaps:
            swaps = kept.swaps[player]
            gain = (swaps.max(axis=1) - swaps.diagonal()).sum() / kept.totals[player].sum()
        elif joint is not None:
            gain = deviation_gains(own.values, joint, player, concept == "ce").max(axis=1).sum()
        else:
            values = action_values(own.values, strategies, player)
            gain = (values[values.argmax()] - values).dot(strategies[player])
        regrets.append(max(0.0, float(gain)) * own.unit)
        shortfall = max(shortfall, regrets[player] / game.scales[player])
    first = tally.rounds - kept.rounds + 1
    return Average(first, tally.rounds, strategies, joint, tuple(regrets), shortfall)
