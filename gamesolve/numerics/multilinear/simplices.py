"""Multilinear functions on products of simplices, many at a time.

Such a function is an average of its values at the corners of the product, so those values bound
its range. Newton's map with a fixed matrix is multilinear too, and is bounded in the same way.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Floats, Ints

# Makes a singular Jacobian invertible. The huge inverse then points along the combination of the
# equations that is nearly constant, which is the one to show that there is no root.
_NUDGE = 1e-9
_ABOVE_UNDERFLOW = 1e-250


@dataclass(frozen=True)
class Layout:
    """The coordinates of a product of simplices with the given numbers of vertices.

    A system has `dimension` equations, and then inequalities that must not be negative.
    """

    sizes: tuple[int, ...]

    @cached_property
    def width(self) -> int:
        return sum(self.sizes)

    @cached_property
    def dimension(self) -> int:
        return self.width - len(self.sizes)

    @cached_property
    def cells(self) -> int:
        return math.prod(self.sizes)

    @cached_property
    def parts(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate(self.sizes, initial=0))]

    @cached_property
    def centre(self) -> Floats:
        return np.repeat(1 / np.array(self.sizes), self.sizes)

    @cached_property
    def corners(self) -> Floats:
        """The coordinates of the corners, a column for each."""
        vertices = np.indices(self.sizes).reshape(len(self.sizes), -1)
        blocks = [
            np.eye(size)[:, chosen] for size, chosen in zip(self.sizes, vertices, strict=True)
        ]
        return np.concatenate(blocks)

    @cached_property
    def directions(self) -> Floats:
        """A column for each edge from a simplex's first vertex to another."""
        unit = np.eye(self.width)
        edges = [unit[:, part][:, 1:] - unit[:, part][:, :1] for part in self.parts]
        return np.concatenate(edges, axis=1)

    @cached_property
    def slopes(self) -> Floats:
        """Turns values at the corners into derivatives at the centre, along the directions."""
        return (self.corners.T / (self.centre * self.cells)) @ self.directions

    @cached_property
    def nudge(self) -> Floats:
        counts = np.arange(1.0, self.dimension**2 + 1).reshape(self.dimension, -1)
        return _NUDGE * np.sin(counts**2)

    def rounding(self, depth: Ints) -> Floats:
        """A bound on the error of a corner value, after `depth` changes of the region.

        It holds in units of the value's `corner_sizes`, which are at most 1, since each change
        averages vertices with exact weights. The bound leaves room for the rounding of a
        combination of values, per unit of its weights.
        """
        return 2 * EPSILON * self.width * (depth + 4.0)


@cache
def layout_of(sizes: tuple[int, ...]) -> Layout:
    return Layout(sizes)


def corner_values(coefficients: Floats, simplices: list[Floats]) -> Floats:
    """From coefficients by (region, corner, function), values by (region, function, corner)."""
    count, _, functions = coefficients.shape
    for vertices in simplices:
        turned = coefficients.reshape(count, vertices.shape[2], -1).transpose(0, 2, 1)
        coefficients = turned @ vertices.transpose(0, 2, 1)
    return coefficients.reshape(count, functions, -1)


def corner_sizes(coefficients: Floats, simplices: list[Floats]) -> Floats:
    """What each corner value would be if no terms cancelled. Its rounding is in proportion."""
    return corner_values(np.abs(coefficients), simplices) + _ABOVE_UNDERFLOW


def inverse_of(layout: Layout, jacobians: Floats) -> Floats:
    """Approximate inverses. No proof depends on how good they are."""
    scales = np.sqrt(np.einsum("nij,nij->nj", jacobians, jacobians))[:, None, :] + 1e-30
    nudged = jacobians + layout.nudge * scales
    try:
        return np.asarray(np.linalg.inv(nudged), dtype=np.float64)
    except np.linalg.LinAlgError:
        return np.asarray(np.linalg.pinv(nudged), dtype=np.float64)


def newton_bounds(layout: Layout, values: Floats, rounding: Floats) -> tuple[Floats, Floats]:
    """Lower and upper bounds, at any root in each region, on its coordinates and inequalities.

    Each of those functions is flattened by subtracting a combination of the equations, which
    changes nothing at a root. Coordinates are barycentric in the region.
    """
    count, functions, cells = values.shape
    dimension, width = layout.dimension, layout.width
    slopes = (values.reshape(-1, cells) @ layout.slopes).reshape(count, functions, dimension)
    directions = np.broadcast_to(layout.directions, (count, width, dimension))
    weights = np.concatenate([directions, slopes[:, dimension:]], axis=1)
    weights = weights @ -inverse_of(layout, slopes[:, :dimension])
    # With the corners on the first axis, the extremes are taken over long rows.
    flat = np.empty((cells, count, weights.shape[1]))
    np.matmul(
        values[:, :dimension].transpose(0, 2, 1),
        weights.transpose(0, 2, 1),
        out=flat.transpose(1, 0, 2),
    )
    flat[:, :, :width] += layout.corners.T[:, None, :]
    flat[:, :, width:] += values[:, dimension:].transpose(2, 0, 1)
    error = (1 + np.abs(weights) @ np.ones(dimension)) * rounding[:, None]
    return flat.min(axis=0) - error, flat.max(axis=0) + error
