import numpy as np
import pytest

from gamesolve.numerics.contraction import action_values
from gamesolve.numerics.polymatrix import Polymatrix


@pytest.mark.parametrize(
    "shape", [(3,), (1, 1), (2, 4), (3, 3, 3), (2, 1, 3, 2), (4, 2, 4, 3, 2), (2,) * 7]
)
def test_values_and_derivatives_match_plain_contractions(shape):
    random = np.random.default_rng(0)
    tensors = random.normal(size=(len(shape), *shape))
    game = Polymatrix(tensors)
    profile = random.random(game.size) * (random.random(game.size) < 0.9)

    def plain(point):
        strategies = game.split(point)
        return np.concatenate([action_values(t, strategies, p) for p, t in enumerate(tensors)])

    values, jacobian = game.linearise(profile)
    # Values are linear in each probability, so a unit step gives the derivative.
    steps = [plain(profile + unit) - plain(profile) for unit in np.eye(game.size)]
    np.testing.assert_allclose(values, plain(profile), atol=1e-12)
    np.testing.assert_allclose(jacobian, np.transpose(steps), atol=1e-12)
