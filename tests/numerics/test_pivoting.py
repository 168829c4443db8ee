from fractions import Fraction

import numpy as np
import pytest

from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.pivoting import integer_pivot, leaving_row, pivot


def test_integer_pivots_are_fraction_pivots_times_the_determinant():
    integers = np.random.default_rng(0).integers(-9, 10, (4, 5)).astype(object)
    fractions, determinant = integers * Fraction(1), 1
    for row, column in [(0, 1), (2, 0), (0, 3), (3, 2)]:
        pivot(fractions, row, column)
        integers, determinant = integer_pivot(integers, determinant, row, column)
        assert determinant > 0
        assert (fractions * determinant == integers).all()


def test_a_tie_goes_to_the_row_with_the_smallest_perturbation():
    table = np.array([[1, 1], [2, 2], [-1, 0]], dtype=object)
    assert leaving_row(table, 0, np.array([1, 2, 3]), np.array([0]), 1, 0) == 1
    assert leaving_row(table, 0, np.array([2, 1, 3]), np.array([0]), 1, 0) == 0
    assert leaving_row(-abs(table), 0, np.array([1, 2, 3]), np.array([0]), 1, 0) == -1


@pytest.mark.parametrize("size", [1, 4, 12])
def test_exact_solutions_satisfy_the_system_and_singular_systems_have_none(size):
    matrix = np.random.default_rng(size).integers(1, 10**12, (size, size)).astype(object)
    right = np.arange(1, size + 1).astype(object)
    numerators, denominator = solve_integers(matrix, right)
    assert (matrix @ numerators == right * denominator).all()
    matrix[-1] = matrix[:-1].sum(axis=0)
    assert solve_integers(matrix, right) is None


def pivot_along_the_diagonal(table):
    for k in range(table.shape[0]):
        pivot(table, k, k)


def test_a_kernel_compiles_only_for_large_work_and_gives_the_same_bits():
    kernel = Kernel(pivot_along_the_diagonal)
    interpreted = np.random.default_rng(0).random((9, 10))
    compiled = interpreted.copy()
    kernel.for_work(1000)(interpreted)
    assert kernel.compiled is None
    kernel.for_work(10**9)(compiled)
    assert kernel.compiled is not None
    assert compiled.tobytes() == interpreted.tobytes()
