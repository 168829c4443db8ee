"""Every extreme equilibrium of a two-player game."""

import math
from fractions import Fraction

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.enumeration.catalogue import Catalogue
from gamesolve.numerics.enumeration.meter import Halted, Meter
from gamesolve.numerics.enumeration.polytopes import Polytopes, Subtree
from gamesolve.numerics.enumeration.search import ExactSearch
from gamesolve.solvers.conclusion import conclude


def support_enum(
    game: Game, run: Run, *, exact: Exact = None, max_iterations: MaxIterations = None
) -> Result:
    """List every extreme equilibrium, exactly, with a proof that none is missing.

    $ gamesolve support-enum games/bach-stravinsky.yaml
    """
    require_two_players(game)
    polytopes = Polytopes(game.integers[0])
    meter = Meter(run.should_stop, most_nodes=max_iterations or math.inf)
    search, catalogue = ExactSearch(polytopes, meter), Catalogue(polytopes)
    search.add(Subtree())
    points, complete = [], True
    try:
        for leaf in search.leaves():
            for pair in catalogue.add(leaf):
                points.append([np.array([Fraction(w, sum(ws)) for w in ws]) for ws in pair])
    except Halted:
        complete = False
        run.stopped = run.stopped or "iteration limit"
    return conclude(
        game,
        run,
        "nash",
        points,
        complete=complete,
        unfinished=not complete,
        keep_exact=exact is not False,
        components=catalogue.components() if complete else None,
        stats={"iterations": meter.nodes},
    )


def require_two_players(game: Game) -> None:
    if len(game.shape) != 2:
        raise NotApplicable(
            f"this method takes two players, and the game has {len(game.shape)}",
            "Use pure, ce or cce",
        )
