from fractions import Fraction

import numpy as np
import pytest

from gamesolve import Game
from gamesolve.solvers.nash.fraction_recovery import recover_fractions


def pennies_with_stake(stake):
    return Game([[stake, 0], [0, 1]])


@pytest.mark.parametrize(("stake", "error"), [(1, 1e-8), (6, 1e-9), (123_456, 0), (999, 1e-13)])
def test_fractions_are_recovered(stake, error):
    chance = Fraction(1, stake + 1)
    strategy = np.array([float(chance) + error, float(1 - chance) - error])
    found = recover_fractions(pennies_with_stake(stake), [strategy, strategy])
    assert [list(s) for s in found] == [[chance, 1 - chance]] * 2


def test_simple_fractions_that_are_no_equilibrium_are_refused():
    game = pennies_with_stake(1 + Fraction(1, 10**20))
    assert recover_fractions(game, [np.full(2, 0.5)] * 2) is None
