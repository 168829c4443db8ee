"""The `nash` command, which picks a method by looking at the game."""

from dataclasses import replace
from typing import Annotated

from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations, Option
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.solvers.nash.support_enum import require_two_players, support_enum


def nash(
    game: Game,
    run: Run,
    *,
    all: Annotated[bool, Option("List every extreme equilibrium, however long it takes.")] = False,
    one: Annotated[bool, Option("Find just one equilibrium.")] = False,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Find Nash equilibria: all of them where that is quick, and otherwise one.

    $ gamesolve nash games/rps.yaml
    """
    if all and one:
        raise InputError("--all and --one contradict each other", "Give one of them")
    require_two_players(game)
    if all or (not one and sum(game.shape) <= 24):
        method, result = (
            "support-enum",
            support_enum(game, run, exact=exact, max_iterations=max_iterations),
        )
    elif game.is_constant_sum:
        from gamesolve.solvers.zero_sum.lp import lp

        method, result = "lp", lp(game, run, exact=exact)
    else:
        from gamesolve.solvers.nash.lemke_howson import lemke_howson

        method, result = "lemke-howson", lemke_howson(game, run, exact=exact)
    return replace(result, details={**result.details, "algorithm": method})
