from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game
from gamesolve.analysis.regret import audit
from gamesolve.model.points import Joint, in_floats, pure_profile
from tests.support import tied_payoffs

games = st.integers(2, 3).flatmap(lambda players: tied_payoffs(players, 3, (-3, 3)))
scalings = st.sampled_from([(1, 0), (10**15, 0), (Fraction(1, 10**15), 0), (1, 10**9)])


def random_distribution(size, random):
    weights = np.array([random.randint(0, 2) for _ in range(size)], dtype=object)
    weights[random.randrange(size)] += 1
    return weights * Fraction(1, weights.sum())


def regret_by_trying_every_deviation(payoffs, chances, player, concept):
    size = payoffs.shape[player + 1]
    rules = (
        product(range(size), repeat=size) if concept == "ce" else ([a] * size for a in range(size))
    )
    earned = (payoffs[player] * chances).sum()
    return max(
        0, *((payoffs[player].take(rule, player) * chances).sum() - earned for rule in rules)
    )


@given(games, scalings, st.sampled_from(["nash", "ce", "cce"]), st.randoms(use_true_random=True))
def test_regret_is_the_best_gain_of_any_deviation(payoffs, scaling, concept, random):
    factor, shift = scaling
    payoffs = payoffs.astype(object) * factor + shift
    shape = payoffs.shape[1:]
    if concept == "nash":
        point = [random_distribution(size, random) for size in shape]
        chances = prod(np.ix_(*point))
    else:
        chances = random_distribution(prod(shape), random).reshape(shape)
        point = Joint.from_tensor(chances)
    game = Game(payoffs)
    exact, rounded = audit(game, point, concept, 0), audit(game, in_floats(point), concept, 1e-9)
    for player, standing in enumerate(exact.standings):
        assert standing.payoff == (payoffs[player] * chances).sum()
        assert standing.regret == regret_by_trying_every_deviation(
            payoffs, chances, player, concept
        )
        assert abs(rounded.standings[player].regret - standing.regret) <= 1e-12 * factor
    assert exact.passed == rounded.passed == (not any(s.regret for s in exact.standings))


@pytest.mark.parametrize("concept", ["ce", "cce"])
def test_a_sparse_distribution_has_the_same_regret_in_floats(concept):
    game = Game(np.random.default_rng(0).integers(0, 99, (3, 6, 5, 4)))
    point = Joint(np.array([[0, 1, 2], [3, 1, 2], [3, 4, 0]]), np.full(3, Fraction(1, 3)))
    exact, rounded = (audit(game, p, concept, 1e-9).standings for p in (point, in_floats(point)))
    assert [s.regret for s in rounded] == pytest.approx([s.regret for s in exact])
    assert [s.deviation for s in rounded] == [s.deviation for s in exact]


def test_a_gain_that_floats_cannot_see_is_found():
    payoffs = np.array([[10**17, 0, 1, 0], [10**17 + 1, 1, 0, 1]], dtype=object)
    game = Game([payoffs, 0 * payoffs])
    verdict = audit(game, in_floats(pure_profile(game.shape, (0, 0))), "nash", 1e-9)
    assert not verdict.passed
    assert verdict.standings[0].regret == 1


def test_screening_a_large_game_in_floats_keeps_a_tiny_gain():
    payoffs = np.ones((400, 2), dtype=object)
    payoffs[397, 0] += Fraction(1, 10**30)
    standing = audit(Game(payoffs), pure_profile((400, 2), (0, 0)), "nash", 0).standings[0]
    assert (standing.regret, standing.deviation) == (Fraction(1, 10**30), {None: 397})


@pytest.mark.parametrize("bad", [[0.7, 0.7], [1.5, -0.5], [np.nan, 1], [Fraction(2), Fraction(-1)]])
def test_what_is_no_distribution_is_never_judged(bad):
    with pytest.raises(ArithmeticError):
        audit(Game(np.eye(2)), [np.array(bad), np.array(bad)], "nash", 1)


@pytest.mark.parametrize("shape", [(3, 3), (20, 20), (4, 300), (3, 3, 3)])
def test_a_shared_memory_changes_no_verdict(shape):
    rng = np.random.default_rng(0)
    game, memory = Game(rng.integers(0, 9, (len(shape), *shape))), {}
    shares = np.array([Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)])
    # The same arrays and the same fractions, in ever new places.
    profile = [np.zeros(size, dtype=object) for size in shape]
    for turn in range(60):
        for player in {turn % len(shape)} if turn else range(len(shape)):
            profile[player][:] = 0
            profile[player][rng.permutation(4 if shape[player] > 3 else 3)[:3]] = shares
        assert audit(game, profile, "nash", 0, memory) == audit(game, profile, "nash", 0)
