import numpy as np
import pytest

from gamesolve.numerics.entropy import DenseInequalities, maximise_entropy
from gamesolve.numerics.entropy_precise import maximise_precisely


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[-1, 0, 1]], [1 / 3, 1 / 3, 1 / 3]),
        ([[-1, 1, 1]], [1 / 2, 1 / 4, 1 / 4]),
        ([[0, 0, 1]], [1 / 2, 1 / 2, 0]),
        ([[0, 0, 1e-4], [1, -1, 0]], [1 / 2, 1 / 2, 0]),
        ([[1, -2, 0], [-1, 2, 1]], [2 / 3, 1 / 3, 0]),
        ([[0, 1, -1], [0, 0, 1]], [1, 0, 0]),
        ([[-1, 3, 1e12]], [3 / 4, 1 / 4, 0]),
    ],
)
def test_inside_and_on_the_boundary(rows, expected):
    spread = maximise_entropy(DenseInequalities(np.array(rows, dtype=float)))
    assert spread.converged
    assert spread.probabilities == pytest.approx(expected, abs=1e-10)


def test_a_large_system_by_conjugate_gradients():
    # Each even entry must be at least three times the next.
    matrix = np.kron(np.eye(300), [-1.0, 3.0])
    spread = maximise_entropy(DenseInequalities(matrix))
    assert spread.converged
    assert spread.probabilities == pytest.approx(np.tile([3, 1], 300) / 1200, abs=1e-11)


def test_a_stopped_search_has_not_converged():
    assert not maximise_entropy(DenseInequalities(np.eye(2)[:1]), lambda: True).converged


def test_long_floats_keep_a_tiny_probability_that_matters():
    # Together these say that 3 * second <= first + fourth.
    rows = [[0, 0, 10**12, -1], [-1, 3, -(10**12), 0], [0, 0, 0, -1]]
    spread = maximise_precisely(np.array(rows, dtype=object))
    assert spread.converged
    first, second, third, fourth = spread.probabilities
    assert (first, second, third * 1e12, fourth) == pytest.approx([3 / 8, 1 / 4, 3 / 8, 3 / 8])
