import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import rescale


def test_a_float_stands_for_its_shortest_decimal():
    numbers = Rationals.of(np.array([0.1, 1e-15, 2 / 3, -7.0]))
    assert numbers.fractions().tolist() == [
        Fraction(1, 10),
        Fraction(1, 10**15),
        Fraction(6666666666666666, 10**16),
        -7,
    ]


@pytest.mark.parametrize("values", [[2**53 + 1, 0.5], np.array([2**60 + 1, 3]), [10**30 + 1, 1]])
def test_integers_beyond_floats_keep_every_digit(values):
    assert Rationals.of(values).fractions()[0] == int(values[0])


@given(st.lists(st.floats(-1e20, 1e20) | st.integers(-999, 999).map(lambda k: k / 100), min_size=1))
def test_integers_over_the_denominator_are_the_fractions(values):
    integers, denominator = Rationals.of(np.array(values)).integers()
    assert [Fraction(k, denominator) for k in integers] == [Fraction(repr(v)) for v in values]


def test_exact_values_follow_stacking_negation_indexing_and_pickling():
    thirds = np.array([[Fraction(k + 3 * j, 3) for k in range(3)] for j in range(2)])
    stacked = Rationals.stack([-Rationals.of(thirds), Rationals.of(np.full((2, 3), 0.1))])
    moved = pickle.loads(pickle.dumps(stacked.rearranged(np.transpose)[[2, 0]]))
    expected = np.array([-thirds, np.full((2, 3), Fraction(1, 10))]).T[[2, 0]]
    assert moved.fractions().tolist() == expected.tolist()


@given(
    st.lists(st.fractions(-9, 9, max_denominator=50), min_size=2, max_size=9),
    st.sampled_from([1, 10**15, Fraction(1, 10**15), Fraction(1, 10**330)]),
    st.sampled_from([0, 1000, 10**9, 10**30]),
)
def test_rescaled_values_are_within_their_error_bound(values, factor, shift):
    payoffs = [value * factor + shift for value in values]
    rescaled = rescale(Rationals.of(payoffs))
    assert np.abs(rescaled.values).max() <= 1 + 1e-9
    for payoff, value in zip(payoffs, rescaled.values.tolist(), strict=True):
        truth = (payoff - rescaled.centre) / rescaled.exact_unit
        assert abs(truth - Fraction(value)) <= rescaled.error * (abs(value) + rescaled.floor)
