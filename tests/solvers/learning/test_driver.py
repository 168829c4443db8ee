import csv
import subprocess
import sys

import numpy as np
import pytest

import gamesolve
from gamesolve.model.run import Observer
from gamesolve.solvers.learning.driver import default_round_limit
from tests.shell import cli
from tests.support import bundled

METHODS = ["fp", "mwu", "rm", "ftpl", "swap", "replicator", "odo"]


@pytest.mark.parametrize("method", METHODS)
def test_iterations_run_exactly_and_keep_the_status_honest(method):
    game = bundled("three-by-two")
    short = gamesolve.solve(game, method, iterations=7)
    assert (short.stats["iterations"], short.status, short.exit_code) == (7, "partial", 0)
    loose = gamesolve.solve(game, method, iterations=77, tol=1)
    assert (loose.stats["iterations"], loose.status, loose.exit_code) == (77, "solved", 0)
    assert loose.details["averaged_rounds"] == [1, 77]


@pytest.mark.parametrize("method", METHODS)
def test_a_limit_gives_the_best_so_far(method):
    result = gamesolve.solve(bundled("three-by-two"), method, max_iterations=9)
    assert (result.exit_code, result.stopped, result.status) == (3, "iteration limit", "partial")
    assert result.equilibria[0].regret == pytest.approx(min(p.gap for p in result.history))


def test_it_stops_at_the_first_check_that_passes():
    game = bundled("prisoners-dilemma")
    *failed, passed = gamesolve.solve(game, "mwu").history
    assert passed.gap <= 1e-3 * game.scales[0] < min(point.gap for point in failed)


@pytest.mark.parametrize("method", ["fp", "mwu"])
@pytest.mark.parametrize("options", [{}, {"iterations": 10**9}])
def test_an_interruption_hands_over_what_was_found(method, options):
    observer = Observer()
    observer.on_progress = lambda text: setattr(observer, "interrupted", "round 50:" in text)
    game = bundled("shapley")
    result = gamesolve.solve(game, method, start="red,green", observer=observer, **options)
    assert (result.exit_code, result.status, len(result.equilibria)) == (130, "partial", 1)
    assert 50 < result.stats["iterations"] <= 64


def test_a_time_limit_cuts_the_iterations_short():
    result = gamesolve.solve(bundled("rps"), "mwu", iterations=10**12, time_limit=0.01)
    assert (result.exit_code, result.stopped) == (3, "time limit")


def test_uncountable_rounds_are_refused():
    with pytest.raises(gamesolve.InputError, match="too many rounds"):
        gamesolve.solve(bundled("rps"), "fp", iterations=10**30)


def test_larger_games_get_fewer_rounds():
    limits = [default_round_limit(work) for work in (100, 22_400, 8_048_000, 10**9)]
    assert limits == [10**7, 4_000_000, 12_000, 1_000]


def test_the_history_is_log_spaced_and_matches_shorter_runs(workspace):
    arguments = ["games/rps.yaml", "--start", "rock,paper", "--iterations", 1100]
    assert cli("mwu", *arguments, "--history", "history.csv").code == 0
    with open("history.csv") as stream:
        rows = {int(row["round"]): row for row in csv.DictReader(stream)}
    assert list(rows)[-5:] == [500, 640, 800, 1000, 1100]
    shorter = gamesolve.solve(bundled("rps"), "mwu", start="rock,paper", iterations=640)
    assert float(rows[640]["gap"]) == pytest.approx(shorter.equilibria[0].regret)
    assert float(rows[640]["average:Row:rock"]) == shorter.equilibria[0].strategies[0][0]
    assert float(rows[1]["last:Column:paper"]) == 1


@pytest.mark.parametrize("method", ["fp", "mwu"])
def test_costs_are_minimised_and_reported_as_costs(method):
    game = gamesolve.Game(np.array([[[1, 1], [5, 5]], [[2, 7], [2, 7]]]), sense="cost")
    result = gamesolve.solve(game, method, start="uniform")
    assert result.equilibria[0].payoffs == pytest.approx([1, 2], abs=0.01)
    assert result.details["last_iterate"]["payoffs"] == pytest.approx([1, 2])


def test_short_runs_on_middle_sizes_leave_numba_alone():
    script = """
import sys, numpy, gamesolve
payoffs = numpy.random.default_rng(0).random((100, 100))
game = gamesolve.Game([payoffs, -payoffs])
assert gamesolve.solve(game, "rm").status == "solved"
for method in ("ftpl", "replicator", "odo", "compare"):
    gamesolve.solve(game, method, iterations=1000)
gamesolve.solve(gamesolve.Game([payoffs[:30, :30], payoffs[70:, 70:]]), "swap", iterations=1000)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
