from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gamesolve.numerics.enumeration import float_face
from gamesolve.numerics.enumeration.float_face import IS_EXACT, ZERO
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import EVERYTHING, Polytopes
from gamesolve.numerics.enumeration.screen import Screen


def first_side(payoffs):
    polytopes = Polytopes(payoffs.astype(object))
    screen = Screen(polytopes, Meter(), sign=1)
    screen.start(EVERYTHING)
    return polytopes, screen._stacks[0]


def test_a_dictionary_claims_to_be_exact_only_while_it_is():
    polytopes, stack = first_side(np.random.default_rng(0).integers(0, 100, (2, 12, 12)))
    face, exact_pivots = polytopes.face(0, 0, Meter()), 0
    for k in range(12):
        float_face.pivot(stack, 0, k, k + 1)
        face._pivot(k, k)
        if stack.headers[0, IS_EXACT]:
            exact_pivots += 1
            assert np.roll(stack.tables[0, :, :-1].T, -1, axis=1).tolist() == face.rows
    assert 4 <= exact_pivots < 12


def at_a_point(seed):
    """A dictionary with all three slacks fixed at zero, and the true sum of its weights."""
    matrix = np.random.default_rng(seed).integers(0, 10**15, (3, 3)) + np.diag([10**16] * 3)
    polytopes, stack = first_side(np.array([matrix, matrix]))
    point = polytopes.face(0, polytopes.own[1], Meter())
    payoff = Fraction(point.determinant, sum(row[-1] for row in point.rows))
    for k in range(3):
        float_face.pivot(stack, 0, k, k + 1)
    stack.states[0, 3:] = ZERO
    return stack, 1 / (1 + (payoff - 1) / (polytopes.tops[0] - 1))


def test_a_tight_certificate_allows_for_rounding():
    for seed in range(40):
        stack, total_weight = at_a_point(seed)
        for sign in 1.0, -1.0:
            total, largest = float_face.certificate(stack, 0, 3, sign, np.zeros(6))
            assert 0 <= Fraction(largest) * total_weight - Fraction(total) < 1e-13


@given(arrays(np.float64, 3, elements=st.floats(-1e6, 1e6) | st.sampled_from([np.nan, np.inf])))
def test_a_certificate_holds_whatever_the_dictionary_says(proposed):
    stack, total_weight = at_a_point(0)
    stack.tables[0, 1:, 0] = proposed
    with np.errstate(all="ignore"):
        total, largest = float_face.certificate(stack, 0, 0, 1.0, np.zeros(6))
    assert largest == np.inf or Fraction(total) <= Fraction(largest) * total_weight
