"""What the zero-sum solvers share: their precondition, and a result that states the value."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.report import fraction_text
from gamesolve.model.result import Equilibrium, Result
from gamesolve.model.run import Run
from gamesolve.solvers.conclusion import LARGEST_EXACT_SUPPORT, conclude

_LONGEST_FRACTION = 10**6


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


def conclude_with_value(
    game: Game,
    run: Run,
    strategies: Profile,
    exact: bool | None,
    stats: Mapping[str, Any],
    unfinished: bool = False,
) -> Result:
    """Verify the strategies, and add what they prove about the first player's value."""
    result = conclude(
        game,
        run,
        "nash",
        [strategies],
        unfinished=unfinished,
        keep_exact=exact is not False,
        stats=stats,
    )
    found = result.equilibria[0]
    lower, upper = sorted(
        found.payoffs[0] + game.sign * change for change in (-found.regrets[1], found.regrets[0])
    )
    subject = f"The value of the game, as {game.players[0]}'s {game.sense},"
    value = _value(game, found) if result.status == "solved" else None
    if value is None:
        note = f"{subject} is between {lower:.10g} and {upper:.10g}."
    else:
        short = isinstance(value, Fraction) and value.denominator < _LONGEST_FRACTION
        text = str(value) if short and abs(value) < 1e15 else f"{float(value):.10g}"
        note = f"{subject} is {text}."
    details = {
        "value": None if value is None else float(value),
        "exact_value": fraction_text(found.exact.payoffs[0]) if found.exact else None,
        "bounds": [lower, upper],
    }
    return replace(result, details=details, notes=(note,))


def _value(game: Game, found: Equilibrium) -> Fraction | float:
    if found.exact:
        return found.exact.payoffs[0]
    numbers = game.numbers[0]
    # Rounding should not hide that a symmetric zero-sum game is fair.
    nearly_fair = abs(found.payoffs[0]) <= 1e-9 * game.scales[0]
    if nearly_fair and np.array_equal(numbers.floats, -numbers.floats.T):
        return 0.0
    return found.payoffs[0]
