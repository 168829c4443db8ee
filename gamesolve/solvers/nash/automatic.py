"""The `nash` command, which picks a method by looking at the game."""

import math
from dataclasses import replace
from typing import Annotated

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations, Option
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.enumeration.polytopes import Polytopes
from gamesolve.solvers.nash.support_enum import list_equilibria, polytopes_of, support_enum
from gamesolve.solvers.objectives import Objective, parse_objective

# Listing is tried up to 20x20, or other shapes with no more pairs of supports. A constant-sum
# game needs no search, so it may be larger if its payoffs have few digits.
_MOST_SUPPORT_PAIRS = math.comb(40, 20)
_MOST_CELLS = 1_600
_FEW_DIGITS = 10**9
# About a second and a half, in the units of the search's meter.
_BUDGET = 15_000_000


def nash(
    game: Game,
    run: Run,
    *,
    all: Annotated[bool, Option("List every extreme equilibrium, however long it takes.")] = False,
    one: Annotated[bool, Option("Find just one equilibrium.")] = False,
    objective: Objective = None,
    require: Annotated[
        list[str] | None,
        Option("Only equilibria that use this action. May be repeated.", metavar="PLAYER:ACTION"),
    ] = None,
    forbid: Annotated[
        list[str] | None,
        Option("Only equilibria that avoid this action. May be repeated.", metavar="PLAYER:ACTION"),
    ] = None,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Find Nash equilibria: all of them where that is quick, and otherwise one.

    The choice depends on the game alone, never on the clock. With --objective, --require or
    --forbid, the answer is the one equilibrium asked for, or a proof that there is none.

    $ gamesolve nash games/rps.yaml
    $ gamesolve nash games/chicken.yaml --objective fair
    """
    if all and (one or objective is not None):
        other = "--one" if one else "--objective"
        raise InputError(f"--all asks for every equilibrium, and {other} for one", "Give just one")
    if objective is not None or require or forbid:
        if len(game.shape) != 2:
            raise NotApplicable(
                f"--objective, --require and --forbid take two players, not {len(game.shape)}",
                "Use nash --all, or ce --objective",
            )
        from gamesolve.solvers.nash.choosing import Wish, choose, parse_conditions

        goal = None if objective is None else parse_objective(objective, game)
        wish = Wish(goal, parse_conditions(game, require or (), forbid or ()), all)
        return _credited(choose(game, run, wish, exact, max_iterations), "support-enum")
    if one:
        return _find_one(game, run, exact, max_iterations)
    if all:
        listing = support_enum(game, run, exact=exact, max_iterations=max_iterations)
        return _credited(listing, "support-enum")
    if quick := _list_if_quick(game, run, exact, max_iterations):
        return _credited(quick, "support-enum")
    result = _find_one(game, run, exact, max_iterations)
    hint = "Listing every equilibrium of this game may be slow; --all does it."
    return result if result.complete else replace(result, notes=(*result.notes, hint))


def _list_if_quick(
    game: Game, run: Run, exact: bool | None, max_iterations: int | None
) -> Result | None:
    if len(game.shape) != 2:
        from gamesolve.solvers.nash.isolated import find_all_if_quick

        return find_all_if_quick(game, run, exact=exact, max_iterations=max_iterations)
    if polytopes := _if_small(game):
        result = list_equilibria(game, run, polytopes, exact, max_iterations, budget=_BUDGET)
        if result.complete or run.stopped:
            return result
        run.steps.clear()
    return None


def _if_small(game: Game) -> Polytopes | None:
    rows, columns = game.shape
    if rows * columns > _MOST_CELLS:
        return None
    polytopes = polytopes_of(game)
    if polytopes.size <= _MOST_SUPPORT_PAIRS:
        return polytopes
    return polytopes if max(polytopes.tops) <= _FEW_DIGITS and polytopes.are_opposed() else None


def _find_one(game: Game, run: Run, exact: bool | None, max_iterations: int | None) -> Result:
    if len(game.shape) != 2:
        from gamesolve.solvers.nash.many_players import find_one

        return find_one(game, run, exact=exact, max_iterations=max_iterations)
    if game.is_constant_sum:
        from gamesolve.solvers.zero_sum.lp import lp

        return _credited(lp(game, run, exact=exact, max_iterations=max_iterations), "lp")
    from gamesolve.solvers.nash.lemke_howson import lemke_howson

    result = lemke_howson(game, run, exact=exact, max_iterations=max_iterations)
    return _credited(result, "lemke-howson")


def _credited(result: Result, algorithm: str) -> Result:
    return replace(result, details={"algorithm": algorithm, **result.details})
