"""Convex polygons in the plane, exact where their coordinates are Fractions.

A polygon is its corners, anticlockwise from the lowest of the leftmost. One or two will do.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

Pair: TypeAlias = tuple[Fraction, Fraction]
Polygon: TypeAlias = tuple[Pair, ...]

_COMPASS = [(Fraction(x), Fraction(y)) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]


def convex_hull(points: Iterable[Pair]) -> Polygon:
    """Andrew's monotone chain."""
    ordered = sorted(set(points))
    if len(ordered) < 3:
        return tuple(ordered)
    return (*_left_turning(ordered)[:-1], *_left_turning(ordered[::-1])[:-1])


def _left_turning(points: Sequence[Pair]) -> list[Pair]:
    chain: list[Pair] = []
    for point in points:
        while len(chain) > 1 and _beyond(chain[-2], chain[-1], point) >= 0:
            chain.pop()
        chain.append(point)
    return chain


def _outward(start: Pair, end: Pair) -> Pair:
    return end[1] - start[1], start[0] - end[0]


def _beyond(start: Pair, end: Pair, point: Pair) -> Fraction:
    """How far the point is outside an edge, times the edge's length."""
    across, up = _outward(start, end)
    return across * (point[0] - start[0]) + up * (point[1] - start[1])


def edges(polygon: Polygon) -> list[tuple[Pair, Pair]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def outline(
    farthest: Callable[[Pair], Pair | None], slack: Fraction = Fraction(0)
) -> tuple[Polygon, bool]:
    """The polygon whose farthest point in any direction is given, and whether it is whole.

    Each edge is pushed outward until nothing lies beyond it by more than `slack`, a fraction of
    the polygon's width and height. If `farthest` gives up with None, a part is returned.
    """
    extremes = [point for direction in _COMPASS if (point := farthest(direction))]
    polygon = convex_hull(extremes)
    if len(extremes) < len(_COMPASS):
        return polygon, False
    width, height = (max(values) - min(values) for values in zip(*polygon, strict=True))
    settled = {(polygon[0], polygon[0])}
    while edge := next((edge for edge in edges(polygon) if edge not in settled), None):
        across, up = direction = _outward(*edge)
        if (point := farthest(direction)) is None:
            return polygon, False
        if _beyond(*edge, point) > slack * max(abs(across) * width, abs(up) * height):
            polygon = convex_hull([*polygon, point])
        else:
            settled.add(edge)
    return polygon, True


def clipped(polygon: Polygon, level: Callable[[Pair], Fraction]) -> Polygon:
    """The part of the polygon on which an affine function is at least 0."""
    kept = []
    for start, end in edges(polygon):
        here, there = level(start), level(end)
        if here >= 0:
            kept.append(start)
        if here * there < 0:
            share = here / (here - there)
            x, y = (a + share * (b - a) for a, b in zip(start, end, strict=True))
            kept.append((x, y))
    return convex_hull(kept)
