import itertools
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

import gamesolve
from gamesolve import Game
from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.numerics.homotopy import follower
from tests.many_player_games import (
    KINDS,
    assert_equilibrium,
    integrated_branch,
    logit_response,
    random_payoffs,
)
from tests.shell import cli
from tests.support import as_set, bundled, exact_set, reference_cases, tied_payoffs

# The branch rises to lambda = 2.75, falls to 0.85, and rises again.
FOLDED = np.array(
    [
        [[[7, 3], [5, 0]], [[3, 6], [3, 3]]],
        [[[4, 3], [4, 2]], [[0, 8], [4, 4]]],
        [[[2, 3], [8, 5]], [[1, 4], [9, 5]]],
    ]
)
# The symmetric branch meets the two others at lambda = 2.
MEETING = Game([np.eye(2), np.eye(2)])


def strategies_at(game, lambda_):
    result = gamesolve.solve(game, "qre", lambda_=lambda_)
    assert (result.concept, result.status) == ("qre", "solved")
    return np.concatenate(result.equilibria[0].strategies)


def symmetric_payoffs(random, players, actions):
    payoffs, drawn = np.zeros((players, *[actions] * players)), {}
    for cell in itertools.product(range(actions), repeat=players):
        for player, own in enumerate(cell):
            payoffs[(player, *cell)] = drawn.setdefault((own, *sorted(cell)), random.integers(3))
    return payoffs


@pytest.mark.parametrize("sense", ["payoff", "cost"])
@pytest.mark.parametrize("lambda_", [0, 0.3, 5])
def test_one_player_follows_the_softmax_in_the_games_own_units(lambda_, sense):
    weights = np.exp(lambda_ * np.array([10, 13, 12]) * (1 if sense == "payoff" else -1))
    game = Game([[10, 13, 12]], players=["Solo"], sense=sense)
    assert strategies_at(game, lambda_) == pytest.approx(weights / weights.sum(), rel=1e-12)


@pytest.mark.parametrize("lambda_", [1, 2.7, 2.8])
def test_the_first_point_of_a_folded_branch_is_taken(lambda_):
    expected = integrated_branch(FOLDED, lambda_)
    assert strategies_at(Game(FOLDED), lambda_) == pytest.approx(expected, abs=1e-5)


def test_the_limit_lies_beyond_both_turning_points():
    result = gamesolve.solve(Game(FOLDED), "qre", branch=True)
    assert exact_set(result) == as_set([[[0, 1], [1, 0], [0, 1]]])
    assert (result.concept, result.stats["turning_points"]) == ("nash", 2)
    for point in result.to_dict()["branch"]:
        response = logit_response(FOLDED, point["strategies"], point["lambda"])
        assert np.array(point["strategies"]) == pytest.approx(np.array(response), abs=1e-4)


@pytest.mark.parametrize("lambda_", [1.999999, 2, 2.000001, 50])
def test_a_bifurcation_is_crossed_or_landed_on(lambda_):
    assert strategies_at(MEETING, lambda_) == pytest.approx([0.5] * 4)


@pytest.mark.parametrize(("bonus", "action"), [(1e-6, [1, 0]), (-1e-6, [0, 1])])
def test_a_slight_asymmetry_decides_the_limit(bonus, action):
    payoffs = np.diag([1 + bonus, 1])
    assert exact_set(gamesolve.solve(Game([payoffs, payoffs]), "qre")) == as_set([[action] * 2])


def test_symmetric_games_keep_their_symmetry():
    random = np.random.default_rng(0)
    for players, actions in itertools.product((2, 3, 4), (2, 3, 3, 4)):
        payoffs = symmetric_payoffs(random, players, actions)
        result = gamesolve.solve(Game(payoffs), "qre")
        assert_equilibrium(payoffs, result)
        assert np.ptp(result.equilibria[0].strategies, axis=0).max() < 1e-5


def test_a_singular_point_that_stops_the_follower_is_passed_with_a_bias(monkeypatch):
    monkeypatch.setattr(follower, "_BIFURCATION_STEP", 0)
    result = gamesolve.solve(MEETING, "qre")
    assert exact_set(result) in (as_set([[[1, 0]] * 2]), as_set([[[0, 1]] * 2]))
    assert "random bias" in result.notes[-1]


def test_duplicate_actions_share_their_weight():
    result = gamesolve.solve(Game([[1, -1], [1, -1], [-1, 1]]), "qre")
    assert exact_set(result) == as_set([[["1/4", "1/4", "1/2"], ["1/2", "1/2"]]])


@pytest.mark.parametrize("factor", [1e15, 1e-15])
def test_lambda_scales_with_the_payoffs(factor):
    expected = strategies_at(Game(FOLDED), 2)
    assert strategies_at(Game(FOLDED * factor), 2 / factor) == pytest.approx(expected, abs=1e-12)


@given(tied_payoffs(players=3, most_actions=3))
def test_tied_games(payoffs):
    game = Game(payoffs)
    assert_equilibrium(payoffs, gamesolve.solve(game, "qre"))
    strategies = gamesolve.solve(game, "qre", lambda_=12).equilibria[0].strategies
    response = logit_response(payoffs, strategies, 12)
    assert np.concatenate(strategies) == pytest.approx(np.concatenate(response), abs=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_games_reach_a_limit(kind):
    random = np.random.default_rng(2)
    for players in (2, 3, 4):
        payoffs = random_payoffs(kind, random, players, 100)
        assert_equilibrium(payoffs, gamesolve.solve(Game(payoffs), "qre"))


@pytest.mark.parametrize("case", reference_cases("known_equilibria"))
def test_outside_games(case):
    payoffs = np.vectorize(Fraction, otypes=[object])(np.array(case["payoffs"], dtype=object))
    assert_equilibrium(payoffs, gamesolve.solve(Game(payoffs), "qre"))


@pytest.mark.parametrize("lambda_", [1e9, 1e13, 1e300])
def test_a_huge_lambda_gives_the_limit(lambda_):
    found = strategies_at(Game([[2, 0], [0, 1]]), lambda_)
    assert found == pytest.approx([1 / 3, 2 / 3] * 2, abs=1e-8)


def test_the_regret_is_the_gain_in_payoff_plus_entropy():
    game = Game([[1, 0]], players=["Solo"])
    verdict = gamesolve.verify(game, "lambda=2; 1/2,1/2", concept="qre")
    assert not verdict.passed
    best, uniform = np.log(np.exp(2) + 1) / 2, 0.5 + np.log(2) / 2
    assert verdict.judgements[0].regret == pytest.approx(best - uniform)
    assert gamesolve.verify(MEETING, "lambda=7; uniform", concept="qre").passed
    assert not gamesolve.verify(game, "lambda=0; 0.6,0.4", concept="qre").passed


@pytest.mark.parametrize("claim", ["uniform", "lambda=-1; uniform", "lambda=x; uniform", [[1, 0]]])
def test_a_claim_needs_a_proper_lambda(claim):
    with pytest.raises(InputError):
        gamesolve.verify(MEETING, claim, concept="qre")


@pytest.mark.usefixtures("workspace")
def test_a_saved_result_is_verified_and_checked():
    game = "games/chicken.yaml"
    saved = json.loads(cli("qre", game, "--lambda", 0.5, "--json").out)
    (entry,) = saved["equilibria"]
    assert entry["residual"] < 1e-14
    assert entry["regret"] == 0
    assert entry["nash_regret"] == pytest.approx(0.165446, abs=1e-6)
    for lambda_, code in ((0.5, 0), (0.5001, 1), (None, 2)):
        Path("saved.json").write_text(json.dumps(saved | {"lambda": lambda_}))
        assert cli("verify", game, "saved.json").code == code
        assert cli("check", game, "saved.json").code == code


@pytest.mark.parametrize("lambda_", [None, 100])
def test_the_iteration_limit_gives_a_partial_result(lambda_):
    result = gamesolve.solve(Game(FOLDED), "qre", lambda_=lambda_, max_iterations=3)
    assert (result.status, result.stopped) == ("partial", "iteration limit")
    assert result.stats["iterations"] == 3


def test_what_does_not_apply_is_refused():
    with pytest.raises(InputError, match="no exact form"):
        gamesolve.solve(bundled("rps"), "qre", lambda_=1, exact=True)
    with pytest.raises(InputError, match="--lambda"):
        gamesolve.solve(bundled("rps"), "qre", lambda_=-1)
    with pytest.raises(NotApplicable, match="nash --one"):
        gamesolve.solve(Game(np.zeros((1, 3000))), "qre")
