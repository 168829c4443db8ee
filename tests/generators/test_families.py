import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import gamesolve
from gamesolve.generators import FAMILIES, generate
from tests.support import exact_set

RANDOM = ["random", "zero-sum", "covariance", "ranking", "tournament", "unit-vector"]
RANDOM += ["stochastic", "stochastic-zero-sum", "stochastic-team"]


def example(family, **options):
    return generate(family, *map(int, FAMILIES[family].example.split()), **options)


def cell(game, *actions):
    index = [game.action_index(player, name) for player, name in enumerate(actions)]
    return tuple(game.numbers[(slice(None), *index)].fractions())


@pytest.mark.parametrize("family", FAMILIES)
def test_the_seed_decides_the_game(family):
    game = example(family, seed=1)
    assert pickle.loads(pickle.dumps(game)).numbers.equals(example(family, seed=1).numbers)
    assert game.numbers.equals(example(family, seed=2).numbers) == (family not in RANDOM)


def test_the_name_says_how_the_game_was_made():
    assert generate("random", 2, 3, high=2, seed=7).name == "random 2 3, high 2, seed 7"


def test_random_payoffs_fill_their_range():
    game = generate("random", 4, 5, 6, low=-1, high=2)
    assert game.shape == (4, 5, 6)
    assert set(game.payoffs.flat) == {-1, 0, 1, 2}
    assert 9000 < generate("random", 20, 20).payoffs.max() <= 9999
    real = generate("random", 20, 20, real=True).payoffs
    assert len(set(real.flat)) == 800
    assert 0 <= real.min() < real.max() < 1


@pytest.mark.parametrize("shape", [(3, 7), (2, 3, 4), (2, 2, 2, 2)])
@pytest.mark.parametrize("real", [False, True])
def test_zero_sum_games_of_any_shape(shape, real):
    game = generate("zero-sum", *shape, real=real)
    assert (game.shape, game.type) == (shape, "zero-sum")


@pytest.mark.parametrize(
    ("shape", "rho"), [((200, 200), -0.8), ((200, 200), 0.5), ((35, 35, 35), -0.5)]
)
def test_covariance_has_unit_variance_and_the_correlation(shape, rho):
    payoffs = generate("covariance", *shape, rho=rho).payoffs.reshape(len(shape), -1)
    expected = rho + (1 - rho) * np.eye(len(shape))
    assert np.cov(payoffs) == pytest.approx(expected, abs=0.03)


def test_covariance_at_its_ends():
    assert generate("covariance", 9, 9, rho=-1).type == "zero-sum"
    assert generate("covariance", 9, 9, rho=1).type == "team"


def test_blotto_scoring():
    majority, additive = generate("blotto", 6, 4), generate("blotto", 6, 4, scoring="additive")
    splits = {"-".join(map(str, s)) for s in product(range(7), repeat=4) if sum(s) == 6}
    assert set(majority.actions[0]) == splits
    assert cell(majority, "0-2-2-2", "6-0-0-0") == (1, -1)
    assert cell(additive, "0-2-2-2", "6-0-0-0") == (2, -2)
    assert cell(additive, "3-3-0-0", "2-4-0-0") == (0, 0)
    assert generate("blotto", 3, 1).actions == (("3",), ("3",))


def test_blotto_with_values_pays_half_for_a_tie():
    game = generate("blotto", 2, 2, scoring="values", column_troops=1)
    assert game.shape == (3, 2)
    first_field, second_field = cell(game, "2-0", "0-1")[0], cell(game, "0-2", "1-0")[0]
    assert cell(game, "1-1", "1-0")[0] == first_field / 2 + second_field
    assert cell(game, "1-1", "1-0")[1] == cell(game, "0-2", "1-0")[1] / 2 > 0


def test_ranking_pays_the_prize_less_an_increasing_cost():
    row, column = generate("ranking", 30).numbers.fractions()
    costs = -(row + column - 1)
    assert (costs == costs[:, :1] + costs[:1] - costs[0, 0]).all()
    assert (np.diff(costs, axis=0) > 0).all()
    assert (np.diff(costs, axis=1) > 0).all()
    assert set((row - row[:, :1]).flat) <= {0, Fraction(-1, 2), -1}
    assert (np.diff(row, axis=1) <= 0).all()
    assert (np.diff(column, axis=0) <= 0).all()


def test_tournament():
    beats = generate("tournament", 6, 1).payoffs[0]
    assert (beats + beats.T == 1 - np.eye(6)).all()
    game = generate("tournament", 6, 2)
    assert game.shape == (6, 15)
    for node in range(6):
        expected = (beats[node, 1] * beats[node, 4], node in (1, 4))
        assert cell(game, f"n{node + 1}", "n2+n5") == expected


def test_unit_vector():
    row = generate("unit-vector", 9).payoffs[0]
    assert set(row.flat) == {0, 1}
    assert (row.sum(axis=0) == 1).all()


def test_auctions_share_ties_exactly():
    first, second = generate("first-price", 5, 4, 2), generate("second-price", 5, 4, 2)
    assert cell(first, "bid-3", "bid-1", "bid-2") == (2, 0, 0)
    assert cell(second, "bid-3", "bid-1", "bid-2") == (3, 0, 0)
    assert cell(second, "bid-0", "bid-3", "bid-3") == (0, Fraction(1, 2), Fraction(-1, 2))
    assert cell(first, "bid-1", "bid-1", "bid-1") == (Fraction(4, 3), 1, Fraction(1, 3))
    assert generate("first-price", 9, 0, max_bid=2).shape == (3, 3)


def test_bidding_ones_value_is_dominant_at_the_second_price():
    game = generate("second-price", 3, 5, 2)
    for bidder, value in enumerate([3, 5, 2]):
        payoffs = game.payoffs[bidder]
        assert (payoffs.take(value, bidder) == payoffs.max(bidder)).all()


def test_kuhn_poker_has_its_value():
    game = generate("kuhn")
    assert (game.shape, game.type) == ((27, 64), "zero-sum")
    (equilibrium,) = gamesolve.solve(game, "lemke-howson").equilibria
    assert equilibrium.exact.payoffs == (Fraction(-1, 18), Fraction(1, 18))


@pytest.mark.parametrize(("size", "count"), [(2, 3), (4, 15), (6, 75), (8, 383)])
def test_many_equilibria(size, count):
    result = gamesolve.solve(generate("many-equilibria", size), "support-enum")
    assert result.complete
    assert len(exact_set(result)) == count


@pytest.mark.parametrize(("size", "shortest", "longest"), [(4, 8, 20), (6, 16, 88), (8, 40, 376)])
def test_long_paths_all_lead_to_one_equilibrium(size, shortest, longest):
    game = generate("long-path", size)
    results = [gamesolve.solve(game, "lemke-howson", label=k + 1) for k in range(2 * size)]
    lengths = [result.stats["iterations"] for result in results]
    assert (min(lengths), max(lengths)) == (shortest, longest)
    everything = exact_set(gamesolve.solve(game, "support-enum"))
    assert all(exact_set(result) == everything for result in results)


@pytest.mark.parametrize("pairs", [2, 3])
def test_sgc_has_one_equilibrium(pairs):
    length = 2 * pairs - 1
    uniform = (Fraction(1, length),) * length + (0,) * (2 * pairs)
    result = gamesolve.solve(generate("sgc", pairs), "support-enum")
    assert result.complete
    assert exact_set(result) == {(uniform, uniform)}


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["blotta", 3, 3], {}, "Use 'blotto'"),
        (["blotto", 3], {}, "takes TROOPS FIELDS"),
        (["kuhn", 3], {}, "takes no sizes"),
        (["random"], {}, "takes ACTIONS"),
        (["random", 3], {}, "two players"),
        (["random", 3, 0], {}, "no actions"),
        (["random", 3, 2.5], {}, "whole number"),
        (["random", 3, -1], {}, "0 or more"),
        (["random", 3, 3], {"seed": -1}, "--seed"),
        (["random", 3, 3], {"rho": 0.5}, "no option --rho"),
        (["random", 3, 3], {"low": 5, "high": 4}, "from 5 up to 4"),
        (["random", 3, 3], {"high": 10**30}, "--high"),
        (["covariance", 3, 3, 3], {"rho": -0.6}, "from -1/2 to 1"),
        (["covariance", 3, 3], {"rho": float("nan")}, "--rho"),
        (["blotto", 3, 3], {"scoring": "aditive"}, "Use 'additive'"),
        (["tournament", 3, 4], {}, "1 to 3"),
        (["first-price", 3], {}, "two bidders"),
        (["sgc", 1], {}, "2 or more"),
        (["long-path", 5], {}, "even"),
        # These would fill the memory, or take hours.
        (["random", 10**6, 10**6], {}, "cells"),
        (["random", 10**8, 1], {}, "actions"),
        (["random", *[2] * 26], {}, "payoffs"),
        (["random", *[1] * 27], {}, "players"),
        (["blotto", 10**6, 100], {}, "cells"),
        (["tournament", 1000, 500], {}, "cells"),
        (["first-price", *[100] * 5], {}, "cells"),
        (["sgc", 10**9], {}, "cells"),
        (["ranking", 10**9], {}, "cells"),
        (["unit-vector", 10**9], {}, "cells"),
        (["many-equilibria", 1000], {}, "2 to 64"),
    ],
)
def test_bad_requests_are_refused(arguments, options, message):
    with pytest.raises(gamesolve.InputError, match=message):
        generate(*arguments, **options)
