import numpy as np
import pytest

from gamesolve.numerics.entropy import DenseInequalities, maximise_entropy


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
