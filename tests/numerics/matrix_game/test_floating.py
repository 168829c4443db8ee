import numpy as np
import pytest

from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.matrix_game import simplex
from gamesolve.numerics.matrix_game.basis import Basis, Effort
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.numerics.matrix_game.interior import interior_point
from tests.matrix_games import bounds, families


@pytest.mark.parametrize("size", [12, 110])
@pytest.mark.parametrize("name", families(4))
def test_bounds_meet_at_a_vertex(name, size):
    matrix = families(size)[name]
    found = solve_float_game(matrix)
    lower, upper = bounds(matrix, found.strategies)
    assert upper - lower < 1e-10
    assert (found.lower, found.upper) == pytest.approx((lower, upper), abs=1e-11)
    assert len(found.basis.rows) == len(found.basis.columns)
    for strategy, basic in zip(found.strategies, found.basis, strict=True):
        assert set(np.flatnonzero(strategy)) <= set(basic)


@pytest.mark.parametrize("name", ["normal", "tall", "diagonal", "duplicates", "blotto"])
def test_interior_point_converges(name):
    matrix, effort = families(70)[name], Effort()
    strategies = [side / side.sum() for side in interior_point(matrix, effort)]
    lower, upper = bounds(matrix, strategies)
    assert upper - lower < 1e-7
    assert effort.interior_steps < 30


def test_interior_point_takes_over_from_a_poor_warm_up():
    matrix, effort = families(240)["badly scaled"], Effort()
    lower, upper = bounds(matrix, solve_float_game(matrix, effort=effort).strategies)
    assert effort.interior_steps > 0
    assert upper - lower < 1e-10


@pytest.mark.parametrize("size", [20, 120])
def test_an_optimal_basis_needs_no_work(size):
    matrix, effort = families(size)["normal"], Effort()
    first = solve_float_game(matrix)
    again = solve_float_game(matrix, first.basis, effort)
    assert (effort.pivots, effort.warm_up_rounds) == (0, 0)
    assert again.value == pytest.approx(first.value)


def test_a_singular_basis_is_set_aside():
    matrix = np.array([[1.0, 0], [1, 0], [0, 3]])
    assert solve_float_game(matrix, Basis(np.arange(2), np.arange(2))).value == pytest.approx(0.75)


def test_penalties_leave_the_other_payoffs_their_digits():
    matrix = families(100)["normal"]
    matrix[np.random.default_rng(1).random(matrix.shape) < 0.005] = -1e12
    lower, upper = bounds(matrix, solve_float_game(matrix).strategies)
    assert upper - lower < 1e-10


@pytest.mark.parametrize("polls", range(8))
def test_true_bounds_wherever_it_is_stopped(polls):
    matrix, answers = families(100)["diagonal"] ** 2, iter([False] * polls)
    found = solve_float_game(matrix, effort=Effort(lambda: next(answers, True)))
    assert (found.lower, found.upper) == pytest.approx(bounds(matrix, found.strategies))


def test_numpy_and_the_kernel_agree_to_the_bit():
    table = np.random.default_rng(0).standard_normal((22, 26))
    simplex.perturb(table)
    outcomes = []
    compiled = Kernel(simplex.run_simplex).for_work(np.inf)
    for run in (simplex.run_simplex, simplex._run_by_numpy, compiled):
        state = table.copy(), np.arange(20), np.arange(20, 44)
        outcomes.append([run(*state, 100), *(part.tolist() for part in state)])
    assert outcomes[0][0] > 5
    assert outcomes[0] == outcomes[1] == outcomes[2]
