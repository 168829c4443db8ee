from decimal import Context
from fractions import Fraction

import numpy as np
import pytest

from gamesolve import Game, solve, verify
from tests.many_player_games import IRRATIONAL, exact_regrets

PENALTY = 10**20


def with_penalties(payoffs):
    """The same equilibria, with the first player's payoffs turned into huge penalties.

    The second gets dominated actions, against which the first has small stakes.
    """
    payoffs = payoffs.astype(object).take([0, 1, 0, 0, 0], axis=2)
    payoffs[0, :, :2] = (payoffs[0, :, :2] - 3) * PENALTY
    payoffs[1, :, 2:] -= 1
    return payoffs


def fractions_of(result):
    (found,) = result.to_dict()["equilibria"]
    assert (result.status, found["exact"]) == ("solved", None)
    return [[Fraction(p) for p in own] for own in found["fractions"]]


@pytest.mark.parametrize(
    ("method", "options"), [("nash", {"one": True}), ("nash", {"all": True}), ("qre", {})]
)
def test_an_irrational_mix_of_penalties_gets_more_digits(method, options):
    payoffs = with_penalties(IRRATIONAL)
    result = solve(Game(payoffs), method, **options)
    fractions, root = fractions_of(result), Fraction(Context(prec=60).sqrt(601))
    expected = [(53 - root) / 46, (root - 13) / 24, (root - 23) / 4]
    assert all(abs(own[0] - p) < 1e-30 for own, p in zip(fractions, expected, strict=True))
    assert max(exact_regrets(payoffs, fractions)) < 1e-9
    assert result.complete == ("all" in options)
    assert verify(result.game, result.to_dict()).passed


@pytest.mark.parametrize("option", ["one", "all"])
def test_floats_that_miss_the_tolerance_come_with_their_fractions(option):
    stakes = np.array([[[2], [0]], [[0], [1]]])
    payoffs = with_penalties(np.array([stakes, -stakes, 0 * stakes]))
    payoffs[0, 0, 0] += PENALTY // 7
    result = solve(Game(payoffs), "nash", exact=False, **{option: True})
    assert max(exact_regrets(payoffs, fractions_of(result))) < 1e-9


def test_qre_follows_the_branch_where_penalties_drown_floats():
    # Against the second player's first action, two of the first player's share a penalty.
    payoffs = np.random.default_rng(0).integers(0, 100, (3, 3, 3, 3)).astype(object)
    limits = []
    for penalty in (10**6, 10**18):
        spoilt = payoffs.copy()
        spoilt[0, :2, 0] -= penalty
        spoilt[0, 2, 1] -= 2 * penalty
        result = solve(Game(spoilt), "qre")
        assert "It is the limit" in result.notes[0]
        limits.append(np.concatenate(result.equilibria[0].strategies))
    assert limits[1] == pytest.approx(limits[0], abs=1e-3)
