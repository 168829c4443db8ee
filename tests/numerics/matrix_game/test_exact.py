from fractions import Fraction
from itertools import chain, count, repeat

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gamesolve.numerics import stoppable
from gamesolve.numerics.matrix_game.basis import Basis, Effort
from gamesolve.numerics.matrix_game.certify import make_exact
from gamesolve.numerics.matrix_game.exact import solve_integer_game
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import rescale
from tests.matrix_games import blotto, bounds
from tests.support import tied_payoffs


@given(tied_payoffs(most_actions=6), st.randoms(use_true_random=False))
def test_any_proposed_basis_leads_to_the_optimum(payoffs, random):
    matrix = payoffs[0].astype(object)
    size = random.randint(1, min(matrix.shape))
    basis = Basis(*(np.array(sorted(random.sample(range(n), size))) for n in matrix.shape))
    found = solve_integer_game(matrix, basis)
    assert bounds(matrix, found.strategies) == (found.value, found.value)


def test_a_degenerate_game_from_no_basis():
    matrix = blotto(6, 3).astype(int).astype(object)
    assert bounds(matrix, solve_integer_game(matrix).strategies) == (0, 0)


def test_it_gives_up_when_the_effort_is_spent():
    matrix = np.diag([1, 2, 3, 4]).astype(object)
    assert solve_integer_game(matrix, effort=Effort(max_pivots=1)) is None
    assert solve_integer_game(matrix, effort=Effort(stop=lambda: True)) is None
    assert solve_integer_game(matrix).value == Fraction(12, 25)


def test_differences_that_floats_cannot_see():
    noise = np.random.default_rng(0).integers(-9, 10, (15, 15)).astype(object)
    matrix = blotto(4, 3).astype(int).astype(object) + noise * Fraction(1, 10**40)
    numbers, effort = Rationals.of(matrix), Effort()
    rescaled = rescale(numbers)
    found = make_exact(numbers, rescaled, solve_float_game(rescaled.values), effort)
    assert effort.pivots > 0
    assert bounds(matrix, found.strategies) == (found.value, found.value)


def test_a_long_solve_goes_in_steps_that_can_each_be_the_last(monkeypatch):
    monkeypatch.setattr(stoppable, "_LONGEST_SOLVE", 0)
    numbers = Rationals(np.random.default_rng(0).random((12, 12)))
    rescaled, polls = rescale(numbers), count()
    proposal = solve_float_game(rescaled.values)
    found = make_exact(numbers, rescaled, proposal, Effort(lambda: next(polls) < 0))
    assert bounds(numbers.fractions(), found.strategies) == (found.value, found.value)
    total = next(polls)
    assert total > 50
    for allowed in range(0, total, total // 10):
        answers = chain([False] * allowed, repeat(True))
        assert make_exact(numbers, rescaled, proposal, Effort(answers.__next__)) is None
