from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from gamesolve.numerics.polygons import clipped, convex_hull, outline

SQUARE = ((0, 0), (2, 0), (2, 2), (0, 2))
coordinates = st.integers(-4, 4).map(Fraction)


def test_hull_keeps_only_corners():
    assert convex_hull([(1, 1), (1, 0), *SQUARE[::-1], (2, 2)]) == SQUARE
    assert convex_hull([(1, 1), (0, 0), (2, 2)]) == ((0, 0), (2, 2))


@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=12))
def test_outline_finds_the_hull_whichever_way_ties_go(points):
    def farthest(direction):
        return max(points, key=lambda point: point[0] * direction[0] + point[1] * direction[1])

    assert outline(farthest) == (convex_hull(points), True)


def test_clipping_may_leave_a_polygon_a_point_or_nothing():
    def beyond(total):
        return clipped(SQUARE, lambda point: Fraction(sum(point) - total))

    assert beyond(3) == ((1, 2), (2, 1), (2, 2))
    assert beyond(4) == ((2, 2),)
    assert beyond(5) == ()
