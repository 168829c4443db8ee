from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from gamesolve.numerics.routing.curves import Polynomial, Table
from gamesolve.numerics.routing.prices import PARTS, lower_bound

MOST = 14
LOADS = range(1, MOST + 1)


@st.composite
def wavy_polynomials(draw):
    coefficients = [draw(st.integers(-2, 2))]
    for root in draw(st.lists(st.integers(-2, MOST), max_size=5)):
        coefficients = [a - root * b for a, b in pairwise([0, *coefficients, 0])]
    return Polynomial(coefficients, MOST)


curves = wavy_polynomials() | st.lists(st.integers(-3, 3), min_size=MOST, max_size=MOST).map(Table)
ranges = st.lists(st.integers(0, MOST), min_size=2, max_size=2).map(sorted)


@given(curves)
def test_sums_and_marginals_add_up(curve):
    for load in LOADS:
        assert curve.sum_to(load) == sum(map(curve.at, range(1, load + 1)))
        assert curve.marginal().sum_to(load) == load * curve.at(load)
        assert curve.negated().at(load) == -curve.at(load)


@given(curves)
def test_a_curve_is_monotone_between_its_corners(curve):
    for first, last in pairwise(curve.corners(1, MOST)):
        values = list(map(curve.at, range(first, last + 1)))
        assert sorted(values) in (values, values[::-1])
    values = list(map(curve.at, LOADS))
    assert curve.is_rising() == (values == sorted(values))


@given(curves, st.integers(-50, 50), ranges)
def test_the_bound_takes_each_resource_at_its_least(curve, price, ends):
    least = min(PARTS * curve.sum_to(x) - price * x for x in range(ends[0], ends[1] + 1))
    assert lower_bound([curve], [price], [ends], 0) == -(-least // PARTS)


def test_turns_are_found_among_a_trillion_loads():
    centre = 123_456_789_012
    assert Polynomial([centre**2, -2 * centre, 1], 10**12).turns == [centre]
