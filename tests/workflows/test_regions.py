from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import gamesolve
from gamesolve.model.run import Run
from gamesolve.workflows.regions import payoff_regions
from tests.correlated_reference import best_value, covariant
from tests.support import bundled, tied_payoffs

DIRECTIONS = [(np.cos(angle), np.sin(angle)) for angle in np.arange(7) * 0.9]


def assert_reaches_as_far_as_the_full_program(payoffs, within):
    regions = payoff_regions(gamesolve.Game(payoffs), Run())
    for concept in ("ce", "cce"):
        region = getattr(regions, concept)
        assert region.whole
        polygon = np.array(region.polygons[0], dtype=float)
        slack = 1e-7 + within * np.ptp(polygon, axis=0).max()
        for direction in DIRECTIONS:
            shortfall = best_value(payoffs, concept, direction) - (polygon @ direction).max()
            assert -1e-6 <= shortfall <= slack


@settings(max_examples=15)
@given(tied_payoffs(most_actions=3, values=(0, 4)))
def test_small_regions_are_exact(payoffs):
    assert_reaches_as_far_as_the_full_program(payoffs, within=0)


def test_larger_regions_are_within_a_five_hundredth():
    assert_reaches_as_far_as_the_full_program(covariant((7, 7), 0.0, seed=1), within=1 / 500)


@pytest.mark.parametrize("factor", [Fraction(10**15), Fraction(1, 10**15), Fraction(-1)])
def test_regions_follow_the_units_and_the_sense(factor):
    game = bundled("coarse")
    payoffs = game.payoffs.astype(int).astype(object) * factor
    other = gamesolve.Game(payoffs, sense="cost" if factor < 0 else "payoff")
    plain, scaled = payoff_regions(game, Run()), payoff_regions(other, Run())
    for concept in ("nash", "ce", "cce"):
        expected = {
            frozenset((x * factor, y * factor) for x, y in polygon)
            for polygon in getattr(plain, concept).polygons
        }
        assert set(map(frozenset, getattr(scaled, concept).polygons)) == expected


def test_a_continuum_of_nash_equilibria_fills_a_rectangle():
    # Each player sets only the other's payoff, so every profile is an equilibrium.
    game = gamesolve.Game([[[1, 4], [1, 4]], [[2, 2], [3, 3]]])
    assert payoff_regions(game, Run()).nash.polygons == (((1, 2), (4, 2), (4, 3), (1, 3)),)


def test_a_stopped_search_claims_no_whole_region():
    regions = payoff_regions(bundled("coarse"), Run(deadline=0))
    assert (regions.ce.whole, regions.cce.whole) == (False, False)
