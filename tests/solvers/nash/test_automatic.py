import subprocess
import sys

import numpy as np
import pytest

from gamesolve import Game, InputError, solve
from gamesolve.generators import generate
from gamesolve.solvers.nash import automatic
from tests.support import bundled


@pytest.mark.parametrize(
    ("game", "options", "algorithm"),
    [
        (generate("random", 6, 6), {}, "support-enum"),
        (generate("random", 6, 6), {"one": True}, "lemke-howson"),
        (generate("random", 21, 21), {}, "lemke-howson"),
        (generate("random", 21, 21), {"all": True}, "support-enum"),
        (generate("zero-sum", 25, 25), {}, "support-enum"),
        (generate("zero-sum", 6, 6), {"one": True}, "lp"),
        (generate("zero-sum", 41, 41), {}, "lp"),
    ],
    ids=str,
)
def test_the_method_follows_from_the_game(game, options, algorithm):
    result = solve(game, "nash", **options)
    assert (result.status, result.to_dict()["algorithm"]) == ("solved", algorithm)
    assert result.complete if algorithm == "support-enum" else len(result.equilibria) == 1


def test_a_small_game_with_too_many_equilibria_gets_one(monkeypatch):
    monkeypatch.setattr(automatic, "_BUDGET", 200_000)
    result = solve(Game([np.eye(18), np.eye(18)]), "nash")
    assert (result.status, result.complete, len(result.equilibria)) == ("solved", False, 1)
    assert "--all" in result.notes[-1]


def test_a_limit_is_not_taken_for_the_budget():
    result = solve(Game([np.eye(6), np.eye(6)]), "nash", max_iterations=50)
    assert (result.stopped, result.details["algorithm"]) == ("iteration limit", "support-enum")


@pytest.mark.parametrize("other", [{"one": True}, {"objective": "fair"}])
def test_all_contradicts_asking_for_one(other):
    with pytest.raises(InputError, match="--all"):
        solve(bundled("rps"), "nash", all=True, **other)


def test_small_games_load_no_heavy_library():
    script = (
        "import sys, gamesolve; from gamesolve.generators import generate\n"
        "for size in 3, 9: gamesolve.solve(generate('random', size, size), 'nash')\n"
        "print({'numba', 'flint', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
