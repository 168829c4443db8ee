import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls

import gamesolve
from gamesolve import Game, NotApplicable
from tests.correlated_reference import covariant, dense, incentive_matrix
from tests.support import bundled, tied_payoffs


def most_spread_out(game, concept):
    result = gamesolve.solve(game, concept, objective="entropy")
    assert result.status == "solved"
    return dense(result)


def assert_optimal(payoffs, concept):
    """Tight rows account for the entropy's gradient, and unused cells deserve no probability."""
    chances = most_spread_out(Game(payoffs), concept).ravel()
    matrix, used = incentive_matrix(payoffs, concept).toarray(), chances > 0
    outside = linprog(used - 1.0, matrix, np.zeros(len(matrix)), [np.ones(len(used))], [1])
    tight = matrix[matrix @ chances > -1e-8]
    gradients = np.vstack([tight, np.ones(len(used))]).T
    duals, residual = nnls(gradients[used], -np.log(chances[used]))
    assert residual < 1e-7
    assert outside.fun >= -1e-9 or np.exp(-gradients[~used] @ duals).max() < 1e-10


@settings(max_examples=40)
@given(st.one_of(tied_payoffs(), tied_payoffs(3, 2)), st.sampled_from(["ce", "cce"]))
def test_optimality_in_games_full_of_ties(payoffs, concept):
    assert_optimal(payoffs, concept)


@pytest.mark.parametrize("concept", ["ce", "cce"])
@pytest.mark.parametrize(("shape", "correlation"), [((16, 16), 0), ((7, 6), -1)])
def test_optimality_in_random_games(concept, shape, correlation):
    assert_optimal(covariant(shape, correlation, seed=5) / 1000, concept)


@pytest.mark.parametrize("factor", [1, 1e15, 1e-15])
def test_a_dominated_action_gets_nothing(factor):
    game = Game(bundled("prisoners-dilemma").payoffs * factor)
    assert most_spread_out(game, "cce").tolist() == [[0, 0], [0, 1]]


def test_the_result_states_the_entropy():
    result = gamesolve.solve(bundled("rps"), "ce", objective="entropy")
    expected = {"name": "entropy", "value": pytest.approx(math.log(9)), "exact": None}
    assert result.to_dict()["objective"] == expected


def test_exact_entropy_is_refused():
    with pytest.raises(NotApplicable, match="irrational"):
        gamesolve.solve(bundled("chicken"), "ce", objective="entropy", exact=True)


def test_dominated_cells_cost_no_steps():
    payoffs = np.minimum(np.arange(300), 297).reshape(1, 300)
    result = gamesolve.solve(Game([0 * payoffs, payoffs]), "ce", objective="entropy")
    assert (result.status, result.stats["iterations"]) == ("solved", 0)
    assert result.equilibria[0].strategies[1].tolist() == pytest.approx([0] * 297 + [1 / 3] * 3)
