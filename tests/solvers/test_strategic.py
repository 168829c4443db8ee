import numpy as np
import pytest

from gamesolve import Game, solve
from gamesolve.solvers.strategic import with_plain_gains

SIZES = pytest.mark.parametrize("size", [10**9, 10**18])


def games(shape, size, seed=0):
    """A game, and the same with a huge term added that each player cannot influence."""
    random = np.random.default_rng(seed)
    plain = random.integers(0, 100, (len(shape), *shape)).astype(object)
    swamped = plain.copy()
    for player in range(len(shape)):
        swamped[player] += size * random.integers(-9, 9, shape).astype(object).take([0], player)
    return Game(plain), Game(swamped)


def test_a_penalty_that_a_player_can_avoid_is_left_alone():
    game = Game([[[1, 2, 5], [3, 1, 4], [-1e12, 0, 2]], np.eye(3)])
    assert with_plain_gains(game) is game


@SIZES
@pytest.mark.parametrize("shape", [(5, 7), (3, 2, 3)])
@pytest.mark.parametrize("concept", ["ce", "cce"])
def test_maximum_entropy_ignores_the_term(concept, shape, size):
    plain, swamped = (solve(game, concept, objective="entropy") for game in games(shape, size))
    assert swamped.status == "solved"
    expected = plain.details["objective"]["value"]
    assert swamped.details["objective"]["value"] == pytest.approx(expected, abs=1e-8)


@SIZES
@pytest.mark.parametrize("objective", ["welfare", "fair"])
def test_objectives_count_the_term(objective, size):
    game = games((18, 7), size)[1]
    exact, rounded = (solve(game, "cce", objective=objective, exact=e) for e in (True, False))
    expected = exact.details["objective"]["value"]
    assert rounded.details["objective"]["value"] == pytest.approx(expected, rel=1e-9)
    score = sum if objective == "welfare" else min
    best_nash = max(score(found.exact.payoffs) for found in solve(game, "support-enum").equilibria)
    assert score(solve(game, "nash", objective=objective).equilibria[0].exact.payoffs) == best_nash
    assert score(exact.equilibria[0].exact.payoffs) >= best_nash


@SIZES
@pytest.mark.parametrize(
    ("method", "shape", "options"),
    [("support-enum", (6, 6), {}), ("lemke-howson", (30, 30), {"label": 1})],
)
def test_nash_equilibria_ignore_the_term(method, shape, options, size):
    plain, swamped = (solve(game, method, **options) for game in games(shape, size))
    assert swamped.notes == plain.notes  # floats kept to the path
    for found, expected in zip(swamped.equilibria, plain.equilibria, strict=True):
        assert all(map(np.array_equal, found.exact.strategies, expected.exact.strategies))
