"""The vertices of a face, by double description (Motzkin and others, 1953).

Unlike pivoting, this meets a degenerate vertex once, however many bases it has.
"""

from math import gcd
from typing import TypeAlias

from gamesolve.numerics.enumeration.face import Face, members
from gamesolve.numerics.enumeration.meter import Meter

# A ray of the cone over the face: the value of each variable, and a mask of the constraints so
# far that it meets with equality.
Ray: TypeAlias = tuple[list[int], int]
# A strategy as whole numbers with no common factor.
Weights: TypeAlias = tuple[int, ...]


def current_vertex(face: Face, labels: range) -> Weights:
    return _weights([row[-1] for row in face.rows], face.basic, labels)


def vertices(face: Face, labels: range) -> list[Weights]:
    """Each vertex's values of the given variables, up to scale."""
    dimension, order = len(face.nonbasic), face.basic + face.nonbasic
    if not dimension:
        return [current_vertex(face, labels)]
    # The nonbasic variables and the scale span a simplicial cone. Each row then cuts it.
    everything = (2 << dimension) - 1
    rays: list[Ray] = [
        (
            [row[axis] for row in face.rows]
            + [face.determinant * (c == axis) for c in range(dimension)],
            everything ^ 1 << axis,
        )
        for axis in range(dimension + 1)
    ]
    # Rows through the vertex go first, which keeps the cones between small.
    rows = sorted((row[-1], r) for r, row in enumerate(face.rows) if min(row) < 0)
    constraint = dimension + 1
    for _, row in rows:
        face.meter.spend(10 + len(rays))
        if any(values[row] < 0 for values, _ in rays):
            rays = _cut(rays, row, constraint, dimension, face.meter)
            constraint += 1
    return [_weights(values, order, labels) for values, _ in rays]


def _cut(rays: list[Ray], row: int, constraint: int, dimension: int, meter: Meter) -> list[Ray]:
    """The extreme rays of the part of the cone in which variable `row` is not negative."""
    bit = 1 << constraint
    inside = [ray for ray in rays if ray[0][row] > 0]
    outside = [ray for ray in rays if ray[0][row] < 0]
    kept = inside + [(values, tight | bit) for values, tight in rays if not values[row]]
    meter.spend(2 * dimension * len(rays))
    rays_on = _transposed([tight for _, tight in rays], constraint)
    every_ray = (1 << len(rays)) - 1
    (is_inside,) = _transposed([values[row] > 0 for values, _ in rays], 1)
    for below, tight in outside:
        spare = tight.bit_count() - dimension + 1
        if len(inside) > 2 * (dimension + spare) * (spare + 1):
            near = [rays[k] for k in members(_on_nearly_all(is_inside, tight, spare, rays_on))]
        else:
            near = [ray for ray in inside if (ray[1] & tight).bit_count() >= dimension - 1]
        meter.spend(len(inside) // 2 + 3 * len(near) * (dimension + 1))
        for above, also_tight in near:
            shared, on_all = tight & also_tight, every_ray
            for met in members(shared):
                on_all &= rays_on[met]
            if on_all.bit_count() == 2:  # no third ray, so the two span an edge
                kept.append((_crossing(above, below, row), shared | bit))
    return kept


def _on_nearly_all(rays: int, constraints: int, spare: int, rays_on: list[int]) -> int:
    """Those of a mask of rays that miss at most `spare` of the constraints, all counted at once."""
    within = [rays] * (spare + 1)
    for constraint in members(constraints):
        for misses in range(spare, 0, -1):
            within[misses] = within[misses] & rays_on[constraint] | within[misses - 1]
        within[0] &= rays_on[constraint]
    return within[spare]


def _transposed(masks: list[int], width: int) -> list[int]:
    """For each bit, a mask of the masks that have it. Slicing text beats a loop over bits."""
    digits = "".join([f"{mask:0{width}b}" for mask in reversed(masks)])
    return [int(digits[place::width], 2) for place in reversed(range(width))]


def _crossing(above: list[int], below: list[int], row: int) -> list[int]:
    rise, fall = above[row], below[row]
    values = [rise * low - fall * high for high, low in zip(above, below, strict=True)]
    factor = gcd(*values)
    return [value // factor for value in values] if factor > 1 else values


def _weights(values: list[int], order: list[int], labels: range) -> Weights:
    weights = [0] * len(labels)
    for label, value in zip(order, values, strict=True):
        if label in labels:
            weights[label - labels.start] = value
    factor = gcd(*weights)
    return tuple([weight // factor for weight in weights] if factor > 1 else weights)
