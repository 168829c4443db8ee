"""The `support-enum` command, and every extreme equilibrium of a two-player game."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations
from gamesolve.model.points import Profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Exacts
from gamesolve.numerics.enumeration.catalogue import Catalogue
from gamesolve.numerics.enumeration.engine import TOO_SMALL_TO_SCREEN, Engine
from gamesolve.numerics.enumeration.face import members
from gamesolve.numerics.enumeration.polytopes import EVERYTHING, Faces, Polytopes, Subtree
from gamesolve.numerics.enumeration.vertices import Weights
from gamesolve.numerics.stopping import Stopped
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.search_log import SearchLog
from gamesolve.solvers.strategic import with_plain_gains

MOST_ACTIONS = 10_000
MOST_CELLS = 250_000

_WORK_TO_VERIFY = 1_000
_ZERO = Fraction(0)


def support_enum(
    game: Game, run: Run, *, exact: Exact = None, max_iterations: MaxIterations = None
) -> Result:
    """List every extreme equilibrium, exactly, with a proof that none is missing.

    In a degenerate game the equilibria form convex sets, which are listed by their corners and
    grouped into connected components. An iteration is a node of the search over supports.

    With three or more players it lists the isolated equilibria, and reports any continuum.

    $ gamesolve support-enum games/bach-stravinsky.yaml
    """
    if len(game.shape) != 2:
        from gamesolve.solvers.nash.isolated import find_all

        return find_all(game, run, exact=exact, max_iterations=max_iterations)
    return list_equilibria(game, run, polytopes_of(game), exact, max_iterations)


def polytopes_of(game: Game, keep_payoffs: bool = False) -> Polytopes:
    if max(game.shape) > MOST_ACTIONS or math.prod(game.shape) > MOST_CELLS:
        raise NotApplicable(
            f"a search over supports takes up to {MOST_CELLS:,} cells and {MOST_ACTIONS:,} actions "
            f"a player, and this is a {game.headline()}",
            "Use nash --one",
        )
    needs_no_floats = math.comb(sum(game.shape), game.shape[0]) <= TOO_SMALL_TO_SCREEN
    keep_payoffs = keep_payoffs or needs_no_floats or game.is_constant_sum
    return Polytopes((game if keep_payoffs else with_plain_gains(game)).integers[0])


def list_equilibria(
    game: Game,
    run: Run,
    polytopes: Polytopes,
    exact: bool | None,
    max_iterations: int | None,
    *,
    budget: float = math.inf,
    within: Subtree = EVERYTHING,
) -> Result:
    """A result that is partial although nothing stopped the run has used up its budget of work."""
    log, catalogue = SearchLog(game, run, max_iterations, budget), Catalogue(polytopes)
    counted = run.trace or max_iterations is not None
    engine = Engine(
        polytopes,
        log.meter,
        known=catalogue.covers,
        watcher=log if run.trace else None,
        repeatable=counted or budget < math.inf,
    )
    if run.is_shared and not engine.repeatable:
        from gamesolve.solvers.nash.shared_subtrees import shared_leaves

        leaves = shared_leaves(polytopes, within, catalogue.covers, run, log.meter)
    else:
        leaves = engine.leaves(within)
    whole = within == EVERYTHING
    # Points are verified as they are found, so that a limit leaves no backlog to wait for.
    result = conclude(
        game,
        run,
        "nash",
        _profiles(leaves, catalogue, within, log),
        complete=whole,
        all_of_kind="" if whole else "matching extreme",
        keep_exact=exact is not False,
        components=_components(catalogue, log) if whole else None,
    )
    if log.halted:
        result = replace(
            result,
            status="partial",
            stopped=run.stopped,
            complete=False,
            exhaustive=False,
            components=None,
        )
    return replace(result, stats={"iterations": log.meter.nodes}) if counted else result


def _profiles(
    leaves: Iterator[Faces], catalogue: Catalogue, within: Subtree, log: SearchLog
) -> Iterator[Profile]:
    strategies: dict[Weights, Exacts] = {}
    required = list(members(within.used))
    try:
        for leaf in leaves:
            for row, column in catalogue.add(leaf):
                log.meter.spend(_WORK_TO_VERIFY)
                if all((row + column)[label] for label in required):
                    for weights in (row, column):
                        if weights not in strategies:
                            strategies[weights] = _strategy(weights)
                    log.found += 1
                    yield strategies[row].copy(), strategies[column].copy()
    except Stopped:
        log.record_halt()
        if not log.found and within == EVERYTHING:
            from gamesolve.solvers.nash.lemke_paths import last_resort

            yield from last_resort(log.game, log.run)


def _components(catalogue: Catalogue, log: SearchLog) -> Iterator[list[list[int]]]:
    """Lazy, since the search has yet to run when this is handed over."""
    if not log.halted:
        yield from catalogue.components()


def _strategy(weights: Weights) -> Exacts:
    total = sum(weights)
    chances = (Fraction(weight, total) if weight else _ZERO for weight in weights)
    return np.fromiter(chances, dtype=object, count=len(weights))
