import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.matrix_game.small import solve_small_game
from tests.matrix_games import bounds, families
from tests.support import tied_payoffs


def solved(matrix, used, solve=solve_small_game):
    rows, columns = matrix.shape
    strategies = np.full(rows + columns, np.nan)
    table = np.full((rows + 2, columns + 2), np.nan)
    value = solve(matrix, used, strategies, table, np.empty(rows, int), np.empty(columns, int))
    return value, np.split(strategies, [rows])


@given(tied_payoffs(most_actions=6), st.integers(0, 99), st.sampled_from([1, 1e15, 1e-15]))
def test_any_proposal_leads_to_the_optimum(payoffs, seed, scale):
    matrix = payoffs[0] * float(scale)
    used = np.random.default_rng(seed).random(sum(matrix.shape)) < 0.5
    value, strategies = solved(matrix, used)
    assert bounds(matrix, strategies) == pytest.approx((value, value), abs=1e-12 * scale)


def test_the_proposed_basis_picks_among_optima():
    matrix = np.array([[1.0, 0], [0, 1], [1, 0], [0, 1]])
    for rows in ([1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 1]):
        used = np.array([*rows, 1, 1], dtype=bool)
        _, strategies = solved(matrix, used)
        assert strategies[0].tolist() == [weight / 2 for weight in rows]
        assert used.tolist() == [*rows, 1, 1]


def test_compiled_it_gives_the_same_bits():
    matrix = families(9)["normal"]
    plain = solved(matrix, np.zeros(18, bool))
    compiled = solved(matrix, np.zeros(18, bool), Kernel(solve_small_game).for_work(np.inf))
    assert plain[0] == compiled[0]
    assert np.array_equal(plain[1], compiled[1])
