from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve.numerics.linear_program.highs import Model
from gamesolve.numerics.linear_program.program import Basis, Block, LinearProgram
from gamesolve.numerics.linear_program.simplex import maximise_exactly


def exact(costs, matrix, limits, equalities=None):
    parts = [np.array(part, dtype=object) for part in (costs, matrix, limits)]
    return LinearProgram(*parts, np.array(equalities or [False] * len(limits)))


def in_floats(program):
    parts = (program.costs, program.matrix, program.limits)
    return LinearProgram(*(part.astype(float) for part in parts), program.equalities)


def random_program(seed):
    """Degenerate, with a guess at the basis that may be singular or infeasible."""
    random = np.random.default_rng(seed)
    height, width = random.integers(1, 7, 2)
    program = exact(
        random.integers(-2, 3, width).astype(object) * Fraction(1, 3),
        random.integers(-1, 3, (height, width)).astype(object) * Fraction(1, 2),
        random.integers(-1, 3, height).tolist(),
        (random.random(height) < 0.2).tolist(),
    )
    size = random.integers(min(height, width) + 1)
    return program, Basis(random.permutation(height)[:size], random.permutation(width)[:size])


@pytest.mark.parametrize("warm", [False, True])
@given(st.integers(0, 10**6))
def test_every_outcome_comes_with_its_proof(warm, seed):
    program, guess = random_program(seed)
    solution = maximise_exactly(program, guess if warm else None)
    duals, values = solution.duals * Fraction(1, solution.dual_denominator), solution.values
    assert solution.status == "unbounded" or (duals[~program.equalities] >= 0).all()
    if solution.status == "infeasible":
        assert (duals @ program.matrix >= 0).all()
        assert duals @ program.limits < 0
        return
    slacks = program.limits - program.matrix @ values
    assert min(*values, *slacks) >= 0
    assert not slacks[program.equalities].any()
    in_highs = Model(in_floats(program)).maximise()
    assert (solution.status == "optimal") == (in_highs.status == "optimal")
    if solution.status == "optimal":
        assert (duals @ program.matrix >= program.costs).all()
        assert duals @ program.limits == program.costs @ values
        assert program.costs @ in_highs.values == pytest.approx(program.costs @ values)
        assert maximise_exactly(program, in_highs.basis).pivots == 0


def test_a_program_known_to_cycle_ends():
    half = Fraction(1, 2)
    matrix = [[half, -11 * half, -5 * half, 9], [half, -3 * half, -half, 1], [1, 0, 0, 0]]
    solution = maximise_exactly(exact([10, -57, -9, -24], matrix, [0, 0, 1]))
    assert solution.values.tolist() == [1, 0, 1, 0]


def test_a_basis_that_only_floats_find_optimal_is_repaired():
    program = exact([1, 1 + Fraction(1, 10**40)], [[1, 1]], [1])
    solution = maximise_exactly(program, Basis(np.array([0]), np.array([0])))
    assert (solution.values.tolist(), solution.pivots) == ([0, 1], 1)


def test_a_model_grows_from_its_last_basis():
    model = Model(in_floats(exact([1, 2], [[1, 1]], [4])))
    assert model.maximise().values.tolist() == [0, 4]
    model.add_rows(Block.of(np.array([[0.0, 1.0]])), np.ones(1), np.array([False]))
    model.add_columns(np.array([0.5]), Block.of(np.array([[1.0], [0.0]])))
    solution = model.maximise()
    assert (solution.values.tolist(), solution.duals.tolist()) == ([3, 1, 0], [1, 1])
    assert solution.pivots == 1


def test_both_solvers_can_be_stopped():
    program = exact([1] * 9, np.random.default_rng(0).integers(1, 99, (9, 9)).tolist(), [1] * 9)
    assert maximise_exactly(program, stop=lambda: True).status == "stopped"
    assert Model(in_floats(program), lambda: True).maximise().status == "stopped"
