"""Sample every open piece into which some polynomials cut a space or a hypersurface.

This is the cylindrical decomposition of Collins (1975), for cells of full dimension only.
"""

from collections.abc import Iterator
from itertools import combinations

from flint import fmpq

from gamesolve.numerics.multilinear.polynomials import Algebra, Polynomial, degree, variables_of
from gamesolve.numerics.multilinear.real_points import (
    RealPoint,
    Values,
    between_roots,
    simple_roots,
)

_PROBES = 12
_PROBE_VALUES = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (9, 1), (1, 9))


def samples(
    algebra: Algebra, surface: Polynomial | None, walls: list[Polynomial], variables: list[int]
) -> Iterator[RealPoint]:
    """Smooth points of the irreducible surface, or points of the whole positive orthant.

    Every combination of non-zero signs that the walls take at such points is among them.
    """
    if surface is None:
        for grid in (_probes(variables), _open_cells(algebra, walls, variables)):
            yield from (RealPoint(algebra, values) for values in grid)
        return
    height = min(variables_of(surface), key=lambda variable: degree(surface, variable))
    base = [variable for variable in variables if variable != height]
    for values in _probes(base):
        yield from simple_roots(algebra, surface, values, height)
    shadows = _outline(algebra, surface, height) + [
        algebra.resultant(surface, wall, height) if degree(wall, height) else wall for wall in walls
    ]
    for values in _open_cells(algebra, shadows, base):
        yield from simple_roots(algebra, surface, values, height)


def _probes(variables: list[int]) -> Iterator[Values]:
    """A few fixed points. Most continua hold one, which saves the decomposition."""
    for probe in range(_PROBES):
        picks = (probe * (place + probe) ** 2 // 3 for place in range(len(variables)))
        yield {
            variable: fmpq(*_PROBE_VALUES[pick % len(_PROBE_VALUES)])
            for variable, pick in zip(variables, picks, strict=True)
        }


def _open_cells(
    algebra: Algebra, walls: list[Polynomial], variables: list[int]
) -> Iterator[Values]:
    if not variables:
        yield {}
        return
    walls = algebra.distinct_factors(walls)
    height = min(variables, key=lambda variable: sum(degree(w, variable) ** 2 for w in walls))
    base = [variable for variable in variables if variable != height]
    tilted = [wall for wall in walls if degree(wall, height)]
    shadows = [wall for wall in walls if not degree(wall, height)]
    if base:
        shadows += [shadow for wall in tilted for shadow in _outline(algebra, wall, height)]
        shadows += [algebra.resultant(*pair, height) for pair in combinations(tilted, 2)]
    for values in _open_cells(algebra, shadows, base):
        for value in between_roots(algebra, tilted, values, height):
            yield {**values, height: value}


def _outline(algebra: Algebra, wall: Polynomial, height: int) -> list[Polynomial]:
    """Where a root in `height` passes through zero or infinity, or meets another."""
    outline = [wall.subs({height: 0}), algebra.split(wall, height)[0]]
    if degree(wall, height) > 1:
        outline.append(algebra.resultant(wall, wall.derivative(height), height))
    return outline
