"""Equilibria that need more digits than floats have, as where a mix balances huge penalties."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import Profile, in_floats, is_exact_point
from gamesolve.model.report import fraction_text
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import EPSILON
from gamesolve.numerics.homotopy.logit import Logit
from gamesolve.numerics.polymatrix import Polymatrix

_MOST_REPAIRS = 4
_MOST_WORK = 250_000  # in a step of Newton's method, which must fit between two looks at the clock
_DIGITS_OF_PLAIN_GAMES = 23


def refined(game: Game, run: Run, profile: Profile, repairs: int = _MOST_REPAIRS) -> Profile | None:
    """A profile of long fractions, next to this one, whose regret is within the tolerance.

    A repair drops the actions with negative chances, or else adds the better replies.
    """
    used = [strategy > 0 for strategy in profile]
    for _ in range(1 + repairs):
        if not (root := _indifferent(game, run, profile, used)):
            break
        if min(map(min, root)) < 0:
            used = [strategy > 0 for strategy in root]
            continue
        verdict = audit(game, root, "nash", run.tol)
        if verdict.passed:
            return root
        for own, standing, scale in zip(used, verdict.standings, game.scales, strict=True):
            own[standing.deviation[None]] |= standing.regret > run.tol * scale
    return None


def _indifferent(game: Game, run: Run, profile: Profile, used: Profile) -> Profile | None:
    from gamesolve.numerics.homotopy.precise import precise_root

    supports = [np.flatnonzero(own) for own in used]
    digits = _digits_needed(game, run.tol or EPSILON)
    if not (run.tol and _is_affordable(list(map(len, supports)), digits)):
        return None
    tensors = [game.integer_block(player, supports)[0] for player in range(len(profile))]
    start = [strategy[support] for strategy, support in zip(profile, supports, strict=True)]
    if not (root := precise_root(tensors, start, digits, run.should_stop)):
        return None
    whole = [np.full(size, Fraction(0)) for size in game.shape]
    for strategy, support, chances in zip(whole, supports, root, strict=True):
        strategy[support] = chances
    return whole


def precise_logit(game: Game, logit: Logit) -> Logit:
    """The same equations with more digits, if the game has huge penalties and is small enough."""
    from gamesolve.numerics.homotopy.precise import PreciseLogit, decimals

    digits = _digits_needed(game, EPSILON)
    if digits <= _DIGITS_OF_PLAIN_GAMES or not _is_affordable(game.shape, digits):
        return logit
    integers, denominator = game.integers
    with localcontext(Context(prec=2 * digits)):
        tensors = [
            decimals(own - own.max(axis=player, keepdims=True)) / (denominator * Decimal(scale))
            for player, (own, scale) in enumerate(zip(integers, game.scales, strict=True))
        ]
    return PreciseLogit(
        logit.game, logit.rates, logit.bias, decimal_game=Polymatrix(tensors), digits=digits
    )


def _is_affordable(shape: Sequence[int], digits: int) -> bool:
    products = sum(shape) ** 3 + 2 * len(shape) * math.prod(shape)
    return products * max(1, digits / 50) ** 2 <= _MOST_WORK


def _digits_needed(game: Game, tol: float) -> int:
    """Enough decimal places for probabilities that meet the largest payoffs."""
    span = max(
        math.log10(rescaled.unit) - math.log10(scale)
        for rescaled, scale in zip(game.rescaled, game.scales, strict=True)
    )
    return math.ceil(span - math.log10(min(tol, EPSILON))) + 4


def with_fractions(result: Result, game: Game, run: Run, points: Iterable[Profile]) -> Result:
    """Where only decimals are shown and they miss the tolerance, add the fractions verified."""
    equilibria, notes = list(result.equilibria), result.notes
    inexact = {
        float_key(found.strategies): k for k, found in enumerate(equilibria) if not found.exact
    }
    for point in filter(is_exact_point, points) if inexact else ():
        index = inexact.get(float_key(point))
        if index is not None and not audit(game, in_floats(point), "nash", run.tol).passed:
            fractions = [list(map(fraction_text, strategy)) for strategy in point]
            equilibria[index] = replace(equilibria[index], details={"fractions": fractions})
            notes = (
                *result.notes,
                "Floats have too few digits here. The fractions that were verified are in --json.",
            )
    return replace(result, equilibria=tuple(equilibria), notes=notes)


def float_key(profile: Profile) -> tuple[bytes, ...]:
    """The same for a point, and for the equilibrium that a result shows for it."""
    return tuple(strategy.astype(float).tobytes() for strategy in profile)
