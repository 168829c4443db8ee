from fractions import Fraction

import numpy as np
import pytest

from gamesolve.numerics import lifting
from gamesolve.numerics.arrays import never
from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.lifting import solve_by_lifting


def system(entry_scale, right_scale):
    random = np.random.default_rng(0)
    matrix = random.integers(-999, 999, (30, 30)).astype(object) * entry_scale + 1
    matrix[random.random(matrix.shape) < 0.6] = 0
    matrix[:, 0] = 1
    return matrix, random.integers(-9, 9, 30).astype(object) * right_scale


@pytest.mark.parametrize("scales", [(1, 1), (10**20, 1), (1, 10**60), (10**20, 10**20), (1, 0)])
def test_lifting_agrees_with_elimination(scales):
    found, expected = (
        [Fraction(top, bottom) for top in tops]
        for tops, bottom in (
            solve_by_lifting(*system(*scales), never),
            solve_integers(*system(*scales)),
        )
    )
    assert found == expected


def test_the_final_check_stops_between_rows(monkeypatch):
    products, multiply = [], lifting.sparse_product
    monkeypatch.setattr(lifting, "_ENTRIES_PER_POLL", 0)
    monkeypatch.setattr(lifting, "sparse_product", lambda *a: products.append(a) or multiply(*a))
    assert solve_by_lifting(*system(1, 1), lambda: len(products) >= 3) is None
    assert [len(rows) for rows, _ in products] == [1, 1, 1]


def test_lifting_gives_up_when_stopped_or_singular():
    matrix, right = system(1, 1)
    assert solve_by_lifting(matrix, right, lambda: True) is None
    matrix[2] = matrix[0] + matrix[1]
    assert solve_by_lifting(matrix, right, never) is None
