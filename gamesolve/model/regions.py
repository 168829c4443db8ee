"""The pairs of payoffs that the equilibria of a two-player game give."""

from dataclasses import dataclass

from gamesolve.model.result import Equilibrium, Result
from gamesolve.numerics.polygons import Polygon


@dataclass(frozen=True)
class Region:
    """A union of polygons, in the game's own sense. Unless it is `whole`, there may be more."""

    polygons: tuple[Polygon, ...]
    whole: bool = True


@dataclass(frozen=True)
class PayoffRegions:
    feasible: Polygon
    cce: Region
    ce: Region
    nash: Region


def convex_sets(result: Result) -> list[list[Equilibrium]]:
    """The corners of each maximal convex set of Nash equilibria, as far as the result knows."""
    if result.components is None:
        return [[equilibrium] for equilibrium in result.equilibria if equilibrium.accepted]
    sets = [convex for component in result.components for convex in component]
    return [[result.equilibria[member] for member in convex] for convex in sets]
