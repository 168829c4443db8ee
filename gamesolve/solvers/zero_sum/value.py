"""What the zero-sum solvers share: their precondition, and a result that states the value."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.points import Profile, is_exact_point
from gamesolve.model.report import fraction_text
from gamesolve.model.result import Equilibrium, Result
from gamesolve.model.run import Run
from gamesolve.solvers.conclusion import LARGEST_EXACT_SUPPORT, conclude

_LONGEST_DENOMINATOR = 10**4
_EXACT_WORK_UNASKED = 10**8


def is_duel(game: Game) -> bool:
    """Whether there are two players whose payoffs have a constant sum."""
    return len(game.shape) == 2 and game.is_constant_sum


def require_constant_sum(game: Game, method: str) -> None:
    if len(game.shape) != 2:
        raise NotApplicable(
            f"{method} needs two players, and this game has {len(game.shape)}", "Use nash"
        )
    if not game.is_constant_sum:
        raise NotApplicable(
            f"{method} needs a constant-sum game, and here the sum of payoffs varies",
            "Use nash or lemke-howson",
        )


def wants_exact(exact: bool | None, strategies: Profile) -> bool:
    if exact is None:
        return bool(max(map(np.count_nonzero, strategies)) <= LARGEST_EXACT_SUPPORT)
    return exact


def exact_allowance(game: Game, exact: bool | None) -> float:
    """How much work fractions are worth, once floats have an answer.

    Where a game's payoffs are dependent but for rounding, that noise decides the exact solution,
    which may use far more actions than the one in floats.
    """
    small = math.prod(game.shape) <= LARGEST_EXACT_SUPPORT**2
    return math.inf if exact or small else _EXACT_WORK_UNASKED


def conclude_with_value(
    game: Game,
    run: Run,
    strategies: Profile,
    exact: bool | None,
    stats: Mapping[str, Any],
    unfinished: bool = False,
    details: Mapping[str, Any] | None = None,
    notes: Iterable[str] = (),
) -> Result:
    """Verify the strategies, and add what they prove about the first player's value.

    Fractions that are not `unfinished` must be optimal for the first player's payoffs.
    """

    def verified(profile: Profile, unfinished: bool) -> Result:
        return conclude(
            game,
            run,
            "nash",
            [profile],
            unfinished=unfinished,
            keep_exact=exact is not False,
            stats=stats,
        )

    result = verified(strategies, unfinished)
    if is_exact_point(strategies) and not unfinished and any(result.equilibria[0].regrets):
        needed = exact is True or result.status == "partial"
        if needed or exact is None:
            from gamesolve.solvers.zero_sum.nearly_constant import exact_equilibrium

            mended = exact_equilibrium(game, run, strategies, insist=needed)
            result = verified(mended or strategies, unfinished=needed and mended is None)
    fields, note = _value_facts(game, result)
    if result.status == "solved" and wants_exact(exact, strategies) and not fields["exact_value"]:
        notes = [*notes, "Fractions would take long in this game; --exact asks for them."]
    return replace(result, details={**fields, **(details or {})}, notes=(note, *notes))


def _value_facts(game: Game, result: Result) -> tuple[dict[str, Any], str]:
    """As JSON fields, and in words."""
    found = result.equilibria[0]
    changes = -found.regrets[1], found.regrets[0]
    lower, upper = sorted(found.payoffs[0] + game.sign * change for change in changes)
    value = _value(game, found) if result.status == "solved" else None
    fields = {
        "value": None if value is None else float(value),
        "exact_value": fraction_text(value) if isinstance(value, Fraction) else None,
        "bounds": [lower, upper]
        if value is None
        else [min(lower, float(value)), max(upper, float(value))],
    }
    amount = f"between {lower:.12g} and {upper:.12g}" if value is None else _text(value)
    return fields, f"The value of the game, as {game.players[0]}'s {game.sense}, is {amount}."


def _text(value: Fraction | float) -> str:
    if (
        isinstance(value, Fraction)
        and value.denominator < _LONGEST_DENOMINATOR
        and abs(value) < 1e15
    ):
        return str(value)
    return f"{float(value):.12g}"


def _value(game: Game, found: Equilibrium) -> Fraction | float:
    if found.exact:
        return found.exact.payoffs[0]
    numbers = game.numbers[0]
    # Rounding should not hide that a symmetric zero-sum game is fair.
    nearly_fair = abs(found.payoffs[0]) <= 1e-9 * game.scales[0]
    if nearly_fair and np.array_equal(numbers.floats, -numbers.floats.T):
        return 0.0
    return found.payoffs[0]
