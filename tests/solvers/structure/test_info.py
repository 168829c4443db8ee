from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

from gamesolve import Game, solve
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


@pytest.mark.parametrize("name", ["rps", "chicken", "three-pennies"])
def test_the_commands_named_accept_the_game(name):
    game = bundled(name)
    for command in solve(game, "info").to_dict()["commands"]:
        taken = COMMANDS[command]["normal"].parameters
        options = {k: v for k, v in {"against": "uniform", "iterations": 2}.items() if k in taken}
        assert solve(game, command, **options).exit_code == 0, command
