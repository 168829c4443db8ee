"""The verifier of stochastic games: the most that a player gains, from any state, by deviating.

Floats decide where a bound on their error allows it; then long decimals; then fractions.
"""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import EPSILON, Array, Exacts, Ints, Number, Stop, is_exact, never
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.gains import (
    Gains,
    Precision,
    discounted_gains,
    exact_gains,
    finite_gains,
)
from gamesolve.numerics.markov.segments import normalised, sums
from gamesolve.numerics.markov.transitions import Transitions
from gamesolve.numerics.rationals import Rationals

_DIGITS = 60
# Sizes count transitions, once for each stage and player.
_LARGEST_IN_DECIMALS = 300_000
_LARGEST_IN_FRACTIONS = 20_000
_MOST_STATES_IN_FRACTIONS = 100
_NEGLIGIBLE_GAIN = 1e-12  # of the scale


@dataclass(frozen=True)
class MarkovStanding:
    """One player's lot in payoff units, with costs negated. Arrays are by stage and state."""

    values: Array
    payoff: Number  # at the start
    regret: Number
    bound: float  # the true regret is proven to be no larger
    deviation: Ints  # the best action where that is better than the player's own, or else -1
    worst: tuple[int, int]  # the stage and state in which the gain is largest


@dataclass(frozen=True)
class MarkovAudit:
    policy: Array
    standings: tuple[MarkovStanding, ...]
    passed: bool
    shortfall: float  # the largest regret, as a fraction of its player's scale

    @property
    def regret(self) -> float:
        return max(float(standing.regret) for standing in self.standings)


def suits_fractions(game: StochasticGame) -> bool:
    return _size(game) <= _LARGEST_IN_FRACTIONS and len(game.states) <= _MOST_STATES_IN_FRACTIONS


def audit(game: StochasticGame, policy: Array, tol: float, stop: Stop = never) -> MarkovAudit:
    """Judge a policy, by stage and slot, against the game as given; Fractions exactly.

    After `stop`, a regret may be only an upper bound; with a horizon, `Stopped` is raised.
    """
    totals = sums(policy, game.layout.block_starts)
    if not (policy.min() >= 0 and np.abs(totals - 1).max() <= (0 if is_exact(policy) else 1e-12)):
        raise ArithmeticError("a solver proposed probabilities that are no distribution")
    if is_exact(policy):
        return _exact_audit(game, policy, tol)
    policy = normalised(policy, game.layout.block_starts)
    rough = Precision(game.arena, policy, EPSILON / 2)
    found = _gains(game, rough, rough, [*game.rewards.floors], tol, stop)
    if _is_unclear(found, tol) and _size(game) <= _LARGEST_IN_DECIMALS and not stop():
        with localcontext(prec=_DIGITS):
            found = _gains(game, rough, _in_decimals(game, policy), [0] * len(found), tol, stop)
    if _is_unclear(found, tol) and suits_fractions(game) and not stop():
        return _exact_audit(game, _read_exactly(game, policy), tol)
    standings = tuple(_standing(game, p, gains, stop()) for p, gains in enumerate(found))
    passed = all(s.bound <= tol * scale for s, scale in zip(standings, game.scales, strict=True))
    return MarkovAudit(policy, standings, passed, _shortfall(game, standings))


def _size(game: StochasticGame) -> int:
    return len(game.tables.targets) * game.stages * len(game.players)


def _gains(
    game: StochasticGame,
    rough: Precision,
    fine: Precision,
    floors: list[Any],
    tol: float,
    stop: Stop,
) -> list[Gains]:
    if game.horizon:
        return finite_gains(fine, floors, stop)
    return discounted_gains(rough, fine, floors, min(_NEGLIGIBLE_GAIN, tol / 100), stop)


def _is_unclear(found: list[Gains], tol: float) -> bool:
    """Whether rounding may decide the verdict."""
    excesses = [(float(gains.gains.max()) - tol, gains.doubt) for gains in found]
    fails = any(excess > doubt for excess, doubt in excesses)
    return not fails and any(excess + doubt > 0 for excess, doubt in excesses)


def _read_exactly(game: StochasticGame, policy: Array) -> Exacts:
    return normalised(Rationals(policy).fractions(), game.layout.block_starts)


def _in_decimals(game: StochasticGame, policy: Array) -> Precision:
    """The same rewards as `game.arena`, to many more digits."""
    decimal = np.frompyfunc(lambda number: Decimal(number.numerator) / number.denominator, 1, 1)
    exact, moves = game.exact_arena, game.exact_arena.transitions
    rewards = [
        decimal((row - centre) / Fraction(scale))
        for row, centre, scale in zip(exact.rewards, game.rewards.centres, game.scales, strict=True)
    ]
    arena = Arena(
        game.layout,
        Transitions(moves.starts, moves.targets, decimal(moves.chances)),
        np.array(rewards),
        decimal(exact.discount),
        decimal(exact.leak),
    )
    return Precision(arena, decimal(_read_exactly(game, policy)), Decimal(10) ** (1 - _DIGITS))


def _standing(game: StochasticGame, player: int, found: Gains, cut_short: bool) -> MarkovStanding:
    scale, centre = game.scales[player], float(game.rewards.centres[player])
    if game.horizon:
        steps = np.cumsum(game.arena.discount ** np.arange(game.horizon))[::-1, None]
    else:
        steps = np.array([[1 / game.arena.leak]])
    values = centre * steps + scale * found.values.astype(np.float64)
    noise = 16 * EPSILON * (abs(centre) * steps + scale) + scale * min(
        found.doubt, _NEGLIGIBLE_GAIN
    )
    values[np.abs(values) < noise] = 0
    payoff = float(values[0] @ game.start_chances)
    regret = scale * max(0.0, float(found.gains.max()))
    bound = (regret + scale * found.doubt) * (1 + 4 * EPSILON)
    return MarkovStanding(
        values,
        payoff if abs(payoff) >= noise[0, 0] else 0.0,
        bound if cut_short else regret,  # a search that was stopped may have missed the best reply
        bound,
        *_deviation(found, 1e-9 * float(found.edges.max())),
    )


def _deviation(found: Gains, noise: float) -> tuple[Ints, tuple[int, int]]:
    stage, state = divmod(int(found.gains.argmax()), found.gains.shape[1])
    return np.where(found.edges > max(0, noise), found.replies, -1), (stage, state)


def _exact_audit(game: StochasticGame, policy: Exacts, tol: float) -> MarkovAudit:
    if game.horizon:
        exactly = Precision(game.exact_arena, policy, Fraction(0))
        found = finite_gains(exactly, [0] * len(game.players))
    else:
        found = exact_gains(game.exact_arena, policy[0])
    standings = tuple(
        MarkovStanding(
            gains.values,
            gains.values[0] @ game.exact_start(),
            gains.gains.max(),
            float(gains.gains.max()) * (1 + EPSILON),
            *_deviation(gains, 0),
        )
        for gains in found
    )
    passed = all(s.regret <= tol * scale for s, scale in zip(standings, game.scales, strict=True))
    return MarkovAudit(policy, standings, passed, _shortfall(game, standings))


def _shortfall(game: StochasticGame, standings: tuple[MarkovStanding, ...]) -> float:
    return max(float(s.regret) / scale for s, scale in zip(standings, game.scales, strict=True))
