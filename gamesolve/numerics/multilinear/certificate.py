"""Prove that a small region holds exactly one root, and decide whether that root is a solution.

This is Krawczyk's test on a product of simplices. If Newton's map takes every corner close to the
centre, it is a contraction of the region into itself, and its one fixed point is the one root.
"""

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import Array, Exacts, Floats
from gamesolve.numerics.multilinear.regions import Regions
from gamesolve.numerics.multilinear.simplices import (
    Layout,
    corner_sizes,
    corner_values,
    newton_bounds,
)
from gamesolve.numerics.multilinear.subdivision import NARROW
from gamesolve.numerics.rationals import over_common_denominator

_LARGEST_DENOMINATOR = 10**7


@dataclass(frozen=True)
class Root:
    """The only root within `reach` of `point`, in every coordinate."""

    point: Floats
    reach: float
    is_solution: bool | None  # None if it is too close to a boundary or a tie for floats


@dataclass
class Roots:
    certified: list[Root] = field(default_factory=list)
    are_all: bool = True  # false if a region defied the test


def certified_roots(
    layout: Layout, systems: Floats, narrow: Regions, edge: float = NARROW
) -> dict[int, Roots]:
    """The distinct roots in each system's narrow regions, which have no longer `edge`."""
    if not len(narrow):
        return {}
    coefficients, centres = systems[narrow.owners], narrow.centres()
    points = polished(layout, coefficients, centres, 3)
    reach = 8 * edge
    size = 2 * reach * max(layout.sizes)
    around = [
        points[:, None, part] + size * (np.eye(count) - 1 / count)
        for part, count in zip(layout.parts, layout.sizes, strict=True)
    ]
    rounding = layout.rounding(np.full(len(narrow), 2 * layout.width))
    sizes = corner_sizes(coefficients, [np.abs(points[:, None, p]) + size for p in layout.parts])
    lower, upper = newton_bounds(layout, corner_values(coefficients, around) / sizes, rounding)
    width = layout.width
    strays = np.maximum(layout.centre - lower[:, :width], upper[:, :width] - layout.centre)
    # The map's Lipschitz constant is at most `width` times the largest stray.
    proven = strays.max(axis=1) <= 1 / (16 * width)
    proven &= np.abs(points - centres).max(axis=1) <= reach / 2
    radii = size * strays + rounding[:, None]
    least = np.concatenate([points - radii, lower[:, width:]], axis=1).min(axis=1)
    most = np.concatenate([points + radii, upper[:, width:]], axis=1).min(axis=1)
    roots: dict[int, Roots] = {}
    for index, owner in enumerate(narrow.owners.tolist()):
        known, point = roots.setdefault(owner, Roots()), points[index]
        if not proven[index]:
            known.are_all = False
        # Each root is within reach / 8 of its point, so this tells equal roots from others.
        elif all(np.abs(root.point - point).max() > reach / 2 for root in known.certified):
            verdict = True if least[index] > 0 else False if most[index] < 0 else None
            known.certified.append(Root(point, reach, verdict))
    return roots


def polished(layout: Layout, coefficients: Floats, points: Floats, steps: int) -> Floats:
    """Newton's method. Near a singular root, the steps are the shortest that serve."""
    dimension = layout.dimension
    for _ in range(steps):
        residuals, jacobians = linearised(layout, coefficients[:, :, :dimension], points)
        inverses = np.linalg.pinv(jacobians, rcond=1e-11)
        points = np.clip(points - (layout.directions @ inverses @ residuals)[:, :, 0], -0.5, 1.5)
        for part in layout.parts:
            points[:, part] /= np.maximum(points[:, part].sum(axis=1, keepdims=True), 0.1)
    return points


def linearised(layout: Layout, coefficients: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The functions' values as a column, and their derivatives along the layout's directions."""
    at_points = [points[:, None, part] for part in layout.parts]
    slopes = []
    for index, size in enumerate(layout.sizes):
        vertices = np.broadcast_to(np.eye(size), (len(points), size, size))
        values = corner_values(
            coefficients, [*at_points[:index], vertices, *at_points[index + 1 :]]
        )
        slopes.append(values[:, :, 1:] - values[:, :, :1])
    return corner_values(coefficients, at_points), np.concatenate(slopes, axis=2)


def exact_root(layout: Layout, system: Array, root: Root) -> tuple[Exacts, bool] | None:
    """The root in simple fractions, if it is such, and whether it is a solution."""
    guesses = [Fraction(x).limit_denominator(_LARGEST_DENOMINATOR) for x in root.point.tolist()]
    point = np.array(guesses, dtype=object)
    if any(sum(guesses[part]) != 1 for part in layout.parts):
        return None
    if np.abs(point.astype(np.float64) - root.point).max() > root.reach:
        return None
    values = system.astype(object)
    for part in reversed(layout.parts):
        values = values @ over_common_denominator(point[part])[0]
    if any(values[: layout.dimension]):
        return None
    return point, min(guesses) > 0 and min(values) >= 0
