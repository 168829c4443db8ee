"""`lp` and `do` against HiGHS on hard families, and against each other where floats struggle."""

import numpy as np

import gamesolve
from tests.matrix_games import families, value_by_highs


def values(payoffs, label, exact):
    game = gamesolve.Game(payoffs)
    results = [gamesolve.solve(game, method, exact=exact) for method in ("lp", "do")]
    assert all(result.status == "solved" for result in results), label
    return [result.details["exact_value" if exact else "value"] for result in results]


def against_highs():
    for seed, size in enumerate((3, 7, 20, 45, 75, 90, 130, 200)):
        for name, matrix in families(size, seed).items():
            label, expected = f"{name}, size {size}", value_by_highs(matrix)
            assert np.allclose(values(matrix, label, False), expected, atol=1e-6), label


def awkward_numbers():
    for seed in range(400):
        random = np.random.default_rng(seed)
        matrix = random.integers(-2, 3, random.integers(1, 14, 2)).astype(float)
        rare = random.random(matrix.shape) < 0.1
        huge = random.choice([-1, 1], matrix.shape) * 10.0 ** random.integers(3, 30)
        wins = 0.5 + matrix / 7
        for payoffs in (np.where(rare, huge, matrix), matrix + rare * 1e-13, matrix / 3 + 1e9):
            assert len(set(values(payoffs, seed, True))) == 1, seed
            values(payoffs, seed, False)
        assert all(values([wins, 1 - wins], seed, True)), seed


def main():
    against_highs()
    awkward_numbers()
