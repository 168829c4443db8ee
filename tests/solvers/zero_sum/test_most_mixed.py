import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import gamesolve
from tests.matrix_games import value_by_highs
from tests.support import DATA, bundled, needs_data, tied_payoffs


def most_mixed(matrix, **options):
    result = gamesolve.solve(gamesolve.Game(matrix), "lp", objective="entropy", **options)
    assert result.status == "solved"
    return result


def assert_no_optimal_strategy_has_more_entropy(matrix, strategy):
    """Entropy is concave, so it is enough that no optimal strategy lies uphill."""
    uphill = np.where(strategy > 0, -np.log(np.maximum(strategy, 1e-300)), 100)
    floor = np.full(matrix.shape[1], -value_by_highs(matrix))
    best = linprog(-uphill, -matrix.T, floor, [np.ones(len(matrix))], [1])
    assert -best.fun <= uphill @ strategy + 1e-5


@settings(max_examples=60)
@given(tied_payoffs(most_actions=5), st.sampled_from([1, 1e15, 1e-15]))
def test_tied_games(payoffs, scale):
    matrix = payoffs[0]
    rows, columns = most_mixed(matrix * scale).equilibria[0].strategies
    assert_no_optimal_strategy_has_more_entropy(matrix, rows)
    assert_no_optimal_strategy_has_more_entropy(-matrix.T, columns)


@needs_data
@pytest.mark.parametrize("path", sorted(DATA.glob("metagames/*.csv")), ids=lambda path: path.stem)
def test_meta_games(path):
    matrix = np.loadtxt(path, delimiter=",")
    rows, columns = most_mixed(matrix).equilibria[0].strategies
    assert rows == pytest.approx(columns, abs=1e-7)
    assert_no_optimal_strategy_has_more_entropy(matrix, rows)


def test_copies_share_and_the_value_stays_exact():
    result = most_mixed([[1, -1], [-1, 2], [-1, 2]])
    assert result.equilibria[0].strategies[0] == pytest.approx([0.6, 0.2, 0.2], abs=1e-10)
    assert result.details["exact_value"] == "1/5"
    expected = -sum(p * np.log(p) for p in (0.6, 0.2, 0.2, 0.6, 0.4))
    assert result.details["objective"]["value"] == pytest.approx(expected)


def test_a_penalty_that_inflates_one_players_scale():
    rows, columns = most_mixed([[1, 1e9, 1], [1, 1, 1], [0, 1e9, 0]]).equilibria[0].strategies
    assert (*rows, *columns) == pytest.approx((0.5, 0.5, 0, 0.5, 0, 0.5), abs=1e-9)


def test_exact_needs_a_unique_solution():
    assert (
        gamesolve.solve(bundled("rps"), "lp", objective="entropy", exact=True).equilibria[0].exact
    )
    with pytest.raises(gamesolve.NotApplicable, match="Leave out --exact"):
        most_mixed([[1, -1], [-1, 2], [-1, 2]], exact=True)


def test_a_limit_claims_no_optimum():
    game = gamesolve.Game(np.random.default_rng(0).random((9, 9)))
    result = gamesolve.solve(game, "lp", objective="entropy", max_iterations=1)
    assert result.exit_code == 3
    assert "may not be the optimum" in result.notes[-1]


@pytest.mark.parametrize("penalty", [1e4, 1e6, 1e9])
@pytest.mark.parametrize("seed", [3, 19, 68, 109, 122, 124])
def test_huge_penalties(seed, penalty):
    draws = np.random.default_rng(seed)
    matrix = draws.integers(*((-2, 3) if seed % 2 else (0, 2)), (7, 7)).astype(float)
    for _ in range(1 + seed % 5):
        matrix[draws.integers(7), draws.integers(7)] = penalty * draws.choice([-1, 1])
    extremes = gamesolve.solve(gamesolve.Game(matrix), "support-enum").equilibria
    for player, strategy in enumerate(most_mixed(matrix).equilibria[0].strategies):
        corners = np.array([extreme.strategies[player] for extreme in extremes])
        uphill = -np.log(np.maximum(strategy, 1e-300))
        assert (corners @ uphill).max() == pytest.approx(uphill @ strategy, abs=1e-7)


def test_a_unique_solution_beside_a_penalty_is_exact():
    found = most_mixed([[1e12, 0, 0], [0, 1, 0], [0, 0, 1]], exact=True)
    assert found.details["exact_value"] == f"{10**12}/{2 * 10**12 + 1}"
