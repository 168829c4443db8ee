"""Fictitious play, with best replies or logit replies."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from gamesolve.formats.profiles import parse_profile
from gamesolve.model.game import Game
from gamesolve.model.options import Iterations, MaxIterations, Option, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.learning.fictitious import FictitiousPlay
from gamesolve.numerics.learning.layout import LOGIT
from gamesolve.numerics.learning.learners import Rule, hedge_rate
from gamesolve.numerics.learning.self_play import Schedule
from gamesolve.solvers.learning.averages import Average, seen_payoffs
from gamesolve.solvers.learning.driver import Dynamics, by_name, drive
from gamesolve.solvers.learning.setup import first_actions, self_play, starting_profile

_LARGEST_UNIT = 2**20
_LARGEST_INTEGER = 2**40
_MOST_PAYOFFS_TO_LOOK_UP = 2_000


def fp(
    game: Game,
    run: Run,
    *,
    alternating: Annotated[
        bool, Option("Players move in turn, each seeing the moves made earlier in the round.")
    ] = False,
    smooth: Annotated[bool, Option("Reply by the logit rule, in place of a best reply.")] = False,
    temperature: Annotated[
        float | None,
        Option(
            "A fixed temperature for --smooth, in payoff units. Default: it falls to 0.",
            metavar="X",
            above=0,
        ),
    ] = None,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Fictitious play: everyone best replies to the others' past play.

    It converges to a Nash equilibrium in zero-sum, 2x2 and potential games, and may cycle in
    others. Round 1 plays each player's first action, unless --start says otherwise.

    $ gamesolve fp games/rps.yaml
    $ gamesolve fp games/pennies.yaml --alternating --iterations 8 --trace
    """
    dynamics: Dynamics
    if smooth or temperature is not None:
        rules = [_logit_rule(game, player, temperature) for player in range(len(game.shape))]
        profile = starting_profile(game, start, first_actions(game))
        dynamics = self_play(game, run, rules, profile, "nash", Schedule(alternating))
    else:
        payoffs = [_tie_keeping_payoffs(game, player) for player in range(len(game.shape))]
        dynamics = FictitiousPlay(payoffs, *_first_counts(game, start), alternating)
    return drive(game, run, dynamics, "nash", iterations, max_iterations, _trace_beliefs)


def _logit_rule(game: Game, player: int, temperature: float | None) -> Rule:
    unit = seen_payoffs(game)[player].unit
    if temperature is not None:
        return Rule(LOGIT, unit / temperature)
    return Rule(LOGIT, hedge_rate(game.shape[player]) * (unit / game.scales[player]), decay=-0.5)


def _tie_keeping_payoffs(game: Game, player: int) -> Floats:
    """Whole numbers where the payoffs are multiples of one step, so that no sum is rounded."""
    numbers = game.numbers[player]
    exact = numbers.short_decimals()
    if exact is not None or game.payoffs.size <= _MOST_PAYOFFS_TO_LOOK_UP:
        integers, _ = exact or numbers.integers()
        losses = integers.max(axis=player, keepdims=True) - integers
        losses //= np.gcd.reduce(losses, axis=None) or 1
        if losses.max() <= _LARGEST_INTEGER:
            return np.asarray(-losses, dtype=np.float64)
    return seen_payoffs(game)[player].values


def _first_counts(game: Game, start: Any) -> tuple[list[Floats], float]:
    """The start, in whole numbers where it has a small denominator, and what one round counts."""
    if start is None:
        return first_actions(game), 1.0
    profile = parse_profile(game, start)
    unit = math.lcm(*(chance.denominator for strategy in profile for chance in strategy))
    unit = unit if unit <= _LARGEST_UNIT else 1
    return [(strategy * unit).astype(np.float64) for strategy in profile], float(unit)


def _trace_beliefs(game: Game, run: Run, average: Average, last: Sequence[Floats]) -> None:
    for player, name in enumerate(game.players):
        played = by_name(game.actions[player], last[player])
        run.step(
            "beliefs",
            round=average.last_round,
            player=name,
            played=next(iter(played)) if len(played) == 1 else "a mix",
            believed_to_play=by_name(game.actions[player], average.strategies[player]),
        )
