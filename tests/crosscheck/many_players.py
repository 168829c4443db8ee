"""One equilibrium of thousands of random games, and logit branches against an ODE solver."""

from functools import partial

import numpy as np

import gamesolve
from gamesolve.model.run import Run
from gamesolve.solvers.nash.many_players import find_one
from tests.many_player_games import (
    KINDS,
    assert_equilibrium,
    integrated_branch,
    random_payoffs,
    without_pure_equilibrium,
)


def check_one(payoffs):
    assert_equilibrium(payoffs, find_one(gamesolve.Game(payoffs), Run()))


def main():
    random = np.random.default_rng(0)
    for number in range(1000):
        payoffs = random_payoffs(("plain", "tied")[number % 2], random, 3 + number // 2 % 6)
        check_one(payoffs)
        if number % 5 == 0:
            assert_equilibrium(payoffs, gamesolve.solve(gamesolve.Game(payoffs), "qre"))
    for kind in KINDS:
        for number in range(120):
            # With many players and many ties, nearly every game has a pure equilibrium.
            players = 3 + number % (3 if kind.startswith("tied") else 6)
            check_one(without_pure_equilibrium(partial(random_payoffs, kind, random, players)))
    for _ in range(30):
        payoffs = random.random((3, 3, 3, 3))
        found = gamesolve.solve(gamesolve.Game(payoffs), "qre", lambda_=40).equilibria[0]
        expected = integrated_branch(payoffs, 40)
        np.testing.assert_allclose(np.concatenate(found.strategies), expected, atol=1e-5)
