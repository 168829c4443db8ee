from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

from gamesolve import CongestionGame, Game, NotApplicable, solve
from gamesolve.numerics.arrays import never
from gamesolve.numerics.pareto import pareto_front
from gamesolve.workflows.commands import COMMANDS
from tests.structure_reference import dominates, games, has_potential
from tests.support import bundled


def maximal(points):
    return [k for k, p in enumerate(points) if not any(dominates(q, p, True) for q in points)]


@given(games())
def test_properties_follow_their_definitions(game):
    report, payoffs = solve(game, "info"), game.numbers.fractions()
    several = len(payoffs) > 1
    assert report.pareto_optimal.positions.tolist() == maximal(payoffs.reshape(len(payoffs), -1).T)
    assert len(report.pure_equilibria.positions) == len(solve(game, "pure").equilibria)
    expected = {
        "constant_sum": several and len(set(np.ravel(payoffs.sum(axis=0)))) == 1,
        "team": several and bool((payoffs == payoffs[0]).all()),
        "potential": has_potential(game),
        "dominance_solvable": solve(game, "dominance").solvable,
        "weakly_dominance_solvable": solve(game, "dominance", weak=True).solvable,
    }
    assert {name: report.properties[name] for name in expected} == expected


def test_symmetry_of_three_players_needs_every_reordering():
    own = np.random.default_rng(0).integers(99, size=(3, 3, 3))

    def is_symmetric(first):
        game = Game([first.swapaxes(0, player) for player in range(3)])
        return solve(game, "info").properties["symmetric"]

    assert is_symmetric(own + own.swapaxes(1, 2))
    assert is_symmetric(sum(own.transpose(order) for order in permutations(range(3))))
    assert not is_symmetric(own)
    assert solve(bundled("rps"), "info").properties["symmetric"]
    assert not solve(bundled("pennies"), "info").properties["symmetric"]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_long_front_with_ties_is_whole_or_says_that_it_is_not(dimensions):
    points = np.random.default_rng(0).integers(20, size=(dimensions, 150)).astype(float)
    points[0] = points[0] // 7 - points[1:].sum(axis=0)
    front, complete = pareto_front(points, np.inf, never)
    assert (front.tolist(), complete) == (maximal(points.T), True)
    some, complete = pareto_front(points, 1, never)
    assert set(some) <= set(front)
    assert complete == (len(some) == len(front)) == (dimensions == 2)


def accepts(command, game):
    taken = next(iter(COMMANDS[command].values())).parameters
    options = {k: v for k, v in {"against": "uniform", "iterations": 2}.items() if k in taken}
    try:
        return solve(game, command, **options).exit_code == 0
    except NotApplicable:
        return False


@pytest.mark.parametrize("name", ["rps", "chicken", "three-pennies", "braess", "alone"])
def test_the_commands_named_are_those_that_accept_the_game(name):
    game = Game([[1, 3, 2]], players=["Me"]) if name == "alone" else bundled(name)
    named = solve(game, "info").to_dict()["commands"]
    assert {*named, "info"} == {command for command in COMMANDS if accepts(command, game)}


def test_a_congestion_game_is_described_at_any_size():
    large = solve(bundled("braess"), "info").to_dict()
    assert [large[key] for key in ("players", "populations", "resources")] == [4000, 1, 5]
    assert large["potential"] is large["costs_never_fall"] is True
    pair = {"count": 2, "strategies": {"bus": ["bus"], "car": ["car"]}}
    small = solve(CongestionGame({"bus": {"by_load": [3, 1]}, "car": 2}, {"p": pair}), "info")
    assert (small.properties["costs_never_fall"], small.properties["symmetric"]) == (False, True)
    assert small.pure_equilibria.positions.tolist() == [0, 3]
