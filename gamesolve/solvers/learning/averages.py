"""The time average of play, and how far it is from an equilibrium."""

from dataclasses import dataclass

from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint, Point
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.contraction import action_values, deviation_gains

# A game is steep where a player's payoff range is over this many times their payoff scale.
STEEPNESS = 16


def relative_scales(game: Game) -> list[float]:
    """Each player's payoff scale, as a fraction of their payoff range."""
    return [scale / own.unit for scale, own in zip(game.scales, game.rescaled, strict=True)]


def is_steep(game: Game) -> bool:
    return min(relative_scales(game)) * STEEPNESS < 1


@dataclass(frozen=True, eq=False)
class Tally:
    """The summed play of the first `rounds` rounds."""

    rounds: int
    totals: tuple[Floats, ...]
    joint: Floats | None

    def frozen(self) -> "Tally":
        return Tally(self.rounds, self.totals, None if self.joint is None else self.joint.copy())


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
    totals, joint = tally.totals, tally.joint
    if without is not None:
        totals = tuple(late - early for late, early in zip(totals, without.totals, strict=True))
        joint = None if joint is None or without.joint is None else joint - without.joint
    strategies = tuple(total / total.sum() for total in totals)
    joint = None if joint is None else joint / joint.sum()
    gains = [
        _profile_gain(own.values, strategies, player)
        if joint is None
        else _joint_gain(own.values, joint, player, concept)
        for player, own in enumerate(game.rescaled)
    ]
    return Average(
        first_round=1 if without is None else without.rounds + 1,
        last_round=tally.rounds,
        strategies=strategies,
        joint=joint,
        regrets=tuple(gain * own.unit for gain, own in zip(gains, game.rescaled, strict=True)),
        shortfall=max(g / scale for g, scale in zip(gains, relative_scales(game), strict=True)),
    )


def _profile_gain(payoffs: Floats, strategies: tuple[Floats, ...], player: int) -> float:
    values = action_values(payoffs, strategies, player)
    return float((values.max() - values) @ strategies[player])


def _joint_gain(payoffs: Floats, joint: Floats, player: int, concept: Concept) -> float:
    gains = deviation_gains(payoffs, joint, player, advised=concept == "ce")
    return max(0.0, float(gains.max(axis=1).sum()))
