import json

import numpy as np
import pytest

import gamesolve
from gamesolve.model.run import Observer
from tests.many_player_games import float_regrets
from tests.shell import cli
from tests.support import GAMES, bundled


@pytest.mark.parametrize(
    ("game", "methods"),
    [
        (gamesolve.generate("zero-sum", 6, 9), ["fp", "mwu", "rm", "do", "odo", "psro"]),
        (gamesolve.generate("random", 4, 3), ["fp", "mwu", "swap", "psro"]),
    ],
    ids=["zero-sum", "general"],
)
def test_every_method_is_held_to_the_same_measure(game, methods):
    report = gamesolve.solve(game, "compare", methods=methods, iterations=80, tol=0.02)
    assert [entrant.method for entrant in report.entrants] == methods
    for entrant in report.entrants:
        oracle = entrant.method in ("do", "psro")
        alone = gamesolve.solve(game, entrant.method, **({} if oracle else {"iterations": 80}))
        gains = [float_regrets(game, p.last if oracle else p.average) for p in alone.history]
        assert entrant.rounds == tuple(point.round for point in alone.history)
        assert entrant.exploitability == pytest.approx([max(gain) for gain in gains], abs=1e-9)
        within = [(gain <= 0.02 * np.array(game.scales)).all() for gain in gains]
        assert entrant.reached == (within.index(True) if any(within) else None)


def test_the_default_leaves_out_what_does_not_apply():
    def chosen(name):
        return [e.method for e in gamesolve.solve(bundled(name), "compare", iterations=3).entrants]

    assert chosen("rps") == ["fp", "mwu", "rm", "do", "odo"]
    assert chosen("three-pennies") == ["fp", "mwu", "rm", "odo"]


@pytest.mark.parametrize("form", ["table", "json", "csv", "markdown"])
def test_times_appear_only_with_timing(form):
    line = ("compare", GAMES / "penalty-kick.csv", "--iterations", 20, "--format", form)
    plain = cli(*line)
    assert plain.code == 0
    assert plain == cli(*line)
    assert "seconds" not in plain.out.lower()
    assert "seconds" in cli(*line, "--timing").out.lower()
    assert ("--timing" in plain.out) == (form in ("table", "markdown"))


def test_json():
    line = ("compare", GAMES / "rps.yaml", "--methods", "do", "--start", "rock,rock", "--json")
    (entry,) = json.loads(cli(*line).out)["methods"]
    assert [point["exploitability"] for point in entry["history"]] == [1, 1, 0]
    assert entry["last"] == entry["best"] == entry["reached"] == {"round": 3, "exploitability": 0}


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ("fp,do", "Leave do out of --methods"),
        ("fp,lp", "'lp', which is no iterative method"),
        ("mwv", "Use 'mwu'"),
        ("fp, fp", "'fp' twice"),
        ("", "cannot hold ''"),
    ],
)
def test_methods_are_refused_by_name_before_any_is_run(methods, message):
    outcome = cli("compare", GAMES / "chicken.yaml", "--methods", methods, "--iterations", 10**14)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_stop_keeps_what_was_found():
    game = gamesolve.generate("zero-sum", 6, 9)
    late = gamesolve.solve(game, "compare", methods="fp,rm", time_limit=1e-9)
    assert (late.exit_code, [entrant.rounds for entrant in late.entrants]) == (3, [(1,), (1,)])
    assert gamesolve.solve(game, "compare", observer=Observer(interrupted=True)).exit_code == 130


def test_an_oracle_method_that_uses_up_its_rounds_is_no_failure():
    report = gamesolve.solve(bundled("rps"), "compare", methods="do", iterations=2)
    assert (report.exit_code, report.entrants[0].reached) == (0, None)
