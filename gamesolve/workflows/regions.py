"""The payoffs of all Nash, correlated and coarse correlated equilibria of a two-player game."""

from fractions import Fraction
from itertools import product

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.points import Concept
from gamesolve.model.regions import PayoffRegions, Region, convex_sets
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.polygons import Pair, convex_hull, outline
from gamesolve.solvers.correlated.optimum import optimise
from gamesolve.solvers.nash.automatic import nash

MOST_CELLS = 400
MOST_EXACT_CELLS = 36
# A larger game's polygons have hundreds of corners, most of them too slight to see.
_SLACK = Fraction(1, 500)


def payoff_regions(game: Game, run: Run, listed: Result | None = None) -> PayoffRegions:
    """`listed` saves finding the Nash equilibria again, if it holds them all."""
    first, second = _exact_payoffs(game)
    if listed is None or not listed.complete:
        listed = nash(game, run)
    return PayoffRegions(
        feasible=convex_hull(zip(first.flat, second.flat, strict=True)),
        nash=_nash_region(listed),
        ce=_correlated_region(game, run, "ce"),
        cce=_correlated_region(game, run, "cce"),
    )


def _exact_payoffs(game: Game) -> Array:
    integers, denominator = game.integers
    return np.asarray(integers * Fraction(game.sign, denominator))


def _correlated_region(game: Game, run: Run, concept: Concept) -> Region:
    """Each corner is the best equilibrium for some weights on the two payoffs."""
    exact = game.payoffs[0].size <= MOST_EXACT_CELLS
    payoffs = _exact_payoffs(game)

    def farthest(direction: Pair) -> Pair | None:
        if run.should_stop():
            return None
        optimum = optimise(game, run, concept, [[game.sign * w for w in direction]], exact)
        if not optimum.proven:
            return None
        chances = np.array(list(map(Fraction, optimum.point.probabilities.tolist())))
        rows, columns = optimum.point.cells.T
        first, second = payoffs[:, rows, columns].dot(chances) / sum(chances)
        return first, second

    polygon, whole = outline(farthest, Fraction(0) if exact else _SLACK)
    return Region((polygon,) if polygon else (), whole)


def _nash_region(result: Result) -> Region:
    """In a convex set of equilibria, a payoff depends on the other player's strategy alone.

    The two strategies vary independently there, so the set's payoffs fill a rectangle.
    """
    rectangles = set()
    for members in convex_sets(result):
        payoffs = [(member.exact or member).payoffs for member in members]
        sides = [(Fraction(min(own)), Fraction(max(own))) for own in zip(*payoffs, strict=True)]
        rectangles.add(convex_hull(product(sides[0], sides[1])))
    return Region(tuple(sorted(rectangles)), result.complete)
