from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given

from gamesolve import Game
from gamesolve.model.run import Observer, Run
from gamesolve.solvers.nash import many_players
from gamesolve.solvers.nash.many_players import find_one
from tests.many_player_games import (
    IRRATIONAL,
    KINDS,
    assert_equilibrium,
    random_payoffs,
    without_pure_equilibrium,
)
from tests.support import as_set, bundled, exact_set, reference_cases, tied_payoffs


@pytest.fixture
def homotopy_only(monkeypatch):
    monkeypatch.setattr(many_players, "two_by_two", lambda gains, stop: ())


def ring_of_pennies(stake):
    """Each of three players has a stake on matching the next, but the last on differing."""
    match = np.array([[stake, 0], [0, 1]], dtype=object)
    differ = np.array([[0, 1], [1, 0]], dtype=object)
    tensors = [match[:, :, None], match[None], differ[:, None, :]]
    return Game(np.array([np.broadcast_to(tensor, (2, 2, 2)) for tensor in tensors]))


def test_three_pennies_is_exact_unless_floats_are_asked_for():
    game = bundled("three-pennies")
    assert exact_set(find_one(game, Run())) == as_set([[["1/2", "1/2"]] * 3])
    assert find_one(game, Run(), exact=False).equilibria[0].exact is None


def test_fractions_are_recovered_where_three_players_mix():
    expected = [["1/2", "1/2"], ["1/37", "36/37"], ["1/37", "36/37"]]
    assert exact_set(find_one(ring_of_pennies(36), Run())) == as_set([expected])


def test_two_mixers_get_fractions_of_any_length():
    stake = Fraction(10**30 + 1, 10**30)
    pennies = np.array([[stake, 0], [0, 1]], dtype=object)[:, :, None]
    result = find_one(Game(np.array([pennies, -pennies, 0 * pennies])), Run())
    mix = [1 / (1 + stake), stake / (1 + stake)]
    assert exact_set(result) == as_set([[mix, mix, [1]]])


def test_an_irrational_equilibrium_is_found_in_floats_and_says_so():
    result = find_one(Game(IRRATIONAL), Run(), exact=True)
    root = 601**0.5
    firsts = [strategy[0] for strategy in result.equilibria[0].strategies]
    assert firsts == pytest.approx([(53 - root) / 46, (root - 13) / 24, (root - 23) / 4], abs=1e-13)
    assert result.equilibria[0].exact is None
    assert "irrational" in result.notes[0]


def test_a_tolerance_beyond_floats_ends_as_partial():
    result = find_one(Game(IRRATIONAL), Run(tol=0))
    assert (result.status, result.exit_code) == ("partial", 3)
    assert result.equilibria[0].regret < 1e-14


def test_one_player_takes_a_best_action():
    result = find_one(Game([[1, 3, 2]], players=["Solo"]), Run())
    assert exact_set(result) == as_set([[[0, 1, 0]]])


@given(tied_payoffs(players=3, most_actions=3))
def test_tied_games(payoffs):
    assert_equilibrium(payoffs, find_one(Game(payoffs), Run()))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("small_supports", [True, False])
def test_games_without_a_pure_equilibrium(kind, small_supports, request):
    if not small_supports:
        request.getfixturevalue("homotopy_only")
    random = np.random.default_rng(1)
    for players in (3, 3, 3, 4, 4, 5):
        payoffs = without_pure_equilibrium(partial(random_payoffs, kind, random, players, 200))
        assert_equilibrium(payoffs, find_one(Game(payoffs), Run()))


@pytest.mark.usefixtures("homotopy_only")
def test_a_long_list_of_actions_is_searched_a_few_at_a_time():
    random = np.random.default_rng(0)
    payoffs = without_pure_equilibrium(lambda: random.normal(size=(3, 3, 3, 1500)))
    result = find_one(Game(payoffs), Run())
    assert_equilibrium(payoffs, result)
    assert result.stats["paths"] > 1


def test_large_supports_bring_in_all_actions_at_once(monkeypatch):
    monkeypatch.setattr(many_players, "_MOST_ACTIONS_AT_ONCE", 50)
    matrix = np.random.default_rng(0).integers(0, 1000, (80, 80, 1))
    payoffs = np.array([matrix, -matrix, 0 * matrix])
    result = find_one(Game(payoffs), Run(), exact=False)
    assert_equilibrium(payoffs, result)
    assert result.details["algorithm"] == "homotopy"
    assert result.stats["paths"] < 12


@pytest.mark.parametrize("case", reference_cases("known_equilibria"))
def test_outside_games(case):
    payoffs = np.vectorize(Fraction, otypes=[object])(np.array(case["payoffs"], dtype=object))
    assert_equilibrium(payoffs, find_one(Game(payoffs), Run()))


def test_limits_return_the_best_so_far():
    result = find_one(Game(IRRATIONAL), Run(tol=0), max_iterations=3)
    assert (result.stopped, result.stats["iterations"]) == ("iteration limit", 3)
    observer = Observer()
    observer.on_progress = lambda _: setattr(observer, "interrupted", True)
    result = find_one(Game(IRRATIONAL), Run(observer=observer))
    assert (result.status, result.exit_code, len(result.equilibria)) == ("partial", 130, 1)
