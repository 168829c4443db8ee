import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesolve
from gamesolve.model.run import Observer
from tests.many_player_games import float_regrets
from tests.matrix_games import value_by_highs
from tests.shell import cli
from tests.support import bundled, tied_payoffs


def true_gap(game, strategies):
    return float_regrets(game, strategies).max()


def plays(result, player=0):
    return [int(point.last[player].argmax()) for point in result.history]


@settings(max_examples=40)
@given(st.integers(1, 3).flatmap(tied_payoffs), st.sampled_from([1, 1e15, 1e-15]))
def test_nash_reaches_an_equilibrium_of_any_game(payoffs, scale):
    players = list("ABC"[: len(payoffs)])
    result = gamesolve.solve(gamesolve.Game(payoffs * scale, players=players), "psro")
    assert result.status == "solved"
    game = gamesolve.Game(payoffs, players=players)
    assert true_gap(game, result.equilibria[0].strategies) < 1e-8


def test_nash_finds_the_value_of_a_zero_sum_game():
    matrix = np.random.default_rng(0).random((40, 30))
    result = gamesolve.solve(gamesolve.Game(matrix), "psro")
    assert result.equilibria[0].payoffs[0] == pytest.approx(value_by_highs(matrix), abs=1e-9)


@pytest.mark.parametrize(
    ("meta", "expected"),
    [("last", [0, 1, 2, 0, 1, 2, 0]), ("previous", [0, 1, 1, 2, 2, 0, 0])],
)
def test_who_is_responded_to(meta, expected):
    result = gamesolve.solve(bundled("rps"), "psro", meta=meta, iterations=7)
    assert plays(result) == plays(result, 1) == expected
    assert result.details["last_iterate"]["regret"] == pytest.approx(1)
    assert result.details["average"]["strategies"][0] == pytest.approx(np.bincount(expected) / 7)
    assert (result.status, result.exit_code) == ("partial", 0)


def test_independent_learning_settles_on_a_dominant_action():
    result = gamesolve.solve(bundled("prisoners-dilemma"), "psro", meta="last")
    assert [s.tolist() for s in result.equilibria[0].strategies] == [[0, 1], [0, 1]]
    assert result.stats["iterations"] == 2


@pytest.mark.parametrize("meta", ["nash", "uniform", "last", "previous"])
def test_a_limit_gives_the_true_gap(meta):
    game = gamesolve.Game(np.random.default_rng(1).random((12, 12)))
    result = gamesolve.solve(game, "psro", meta=meta, max_iterations=3)
    assert (result.exit_code, result.stopped) == (3, "iteration limit")
    assert result.equilibria[0].regret == pytest.approx(
        true_gap(game, result.equilibria[0].strategies)
    )
    for name in ("average", "last_iterate"):
        iterate = result.details[name]
        assert iterate["regret"] == pytest.approx(true_gap(game, iterate["strategies"]))


def test_iterations_are_run_even_after_the_populations_close():
    result = gamesolve.solve(bundled("rps"), "psro", iterations=20)
    assert (result.status, result.stats["iterations"]) == ("solved", 20)


@pytest.mark.parametrize("name", ["rps", "shapley", "three-pennies"])
def test_an_interrupt_gives_what_was_found(name):
    game = bundled(name)
    start = [[0.3, 0.7, 0][:size] for size in game.shape]
    result = gamesolve.solve(game, "psro", start=start, observer=Observer(interrupted=True))
    assert (result.exit_code, result.stats["iterations"]) == (130, 1)


@pytest.mark.parametrize("command", ["psro", "do"])
def test_history_has_a_row_for_each_restricted_game(command, workspace):
    assert cli(command, "games/rps.yaml", "--history", "h.csv").code == 0
    with open("h.csv") as stream:
        rows = list(csv.DictReader(stream))
    assert [float(row["gap"]) for row in rows] == pytest.approx([1, 1, 0])
    assert [float(row["last:Row:paper"]) for row in rows] == pytest.approx([0, 1, 1 / 3])
