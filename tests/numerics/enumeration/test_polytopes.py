from itertools import combinations

import numpy as np
import pytest

from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import Polytopes
from gamesolve.numerics.enumeration.vertices import _on_nearly_all, _transposed, vertices


@pytest.mark.parametrize("high", [2, 3, 10**18])
def test_flint_finds_the_faces_that_pivots_find(high):
    polytopes = Polytopes(np.random.default_rng(0).integers(0, high, (2, 4, 5)).astype(object))
    for side, labels in enumerate(polytopes.labels):
        for chosen in combinations(range(9), len(labels)):
            zeros = sum(1 << label for label in chosen)
            if zeros == polytopes.own[side]:
                continue
            faces = [f(side, zeros, Meter()) for f in (polytopes.face, polytopes.face_by_flint)]
            pivoted, solved = (f and (f.zeros, sorted(vertices(f, labels))) for f in faces)
            assert solved == pivoted


@pytest.mark.parametrize("spare", [0, 1, 3])
def test_rays_counted_at_once_are_those_counted_one_by_one(spare):
    masks, constraints = list(range(256)), 0b10110111
    expected = sum(1 << mask for mask in masks if (constraints & ~mask).bit_count() <= spare)
    assert _on_nearly_all((1 << 256) - 1, constraints, spare, _transposed(masks, 8)) == expected
