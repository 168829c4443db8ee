"""200 random general-sum stochastic games, with up to 20 states and 3 players."""

import numpy as np

import gamesolve
from tests.stochastic_reference import assert_equilibrium, game_of, random_arrays

GAMES = 200


def case(seed):
    """Half have three players, a quarter are full of ties, and two thirds are sparse."""
    random = np.random.default_rng([seed, 1])
    payoffs, transitions = random_arrays(
        seed,
        states=int(random.integers(1, 21)),
        players=2 + seed % 2,
        most_actions=4 - seed % 2,
        highest=2 if seed % 8 < 2 else None,
        successors=(1, 3, None)[seed % 3],
    )
    return payoffs, transitions, float(random.choice([0.5, 0.9, 0.95, 0.99]))


def main():
    for seed in range(GAMES):
        payoffs, transitions, discount = case(seed)
        game = game_of(payoffs, transitions, discount, name=f"seed {seed}")
        for method in {None, "homotopy" if seed % 2 == 0 else None}:
            result = gamesolve.solve(game, "nash", method=method)
            assert result.status == "solved", f"{game} was not solved by {method}"
            assert_equilibrium(payoffs, transitions, result)
