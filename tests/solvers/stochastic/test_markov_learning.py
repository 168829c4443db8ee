import json
from pathlib import Path

import numpy as np
import pytest

import gamesolve
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.markov import q_learning
from gamesolve.solvers.stochastic.learning import Learners, settings_for
from gamesolve.workflows.simulate import simulate
from tests.shell import cli
from tests.stochastic_reference import (
    assert_equilibrium,
    big_match,
    game_of,
    random_arrays,
    values_and_gains,
)
from tests.support import bundled


def test_minimax_q_on_soccer_becomes_hard_to_exploit():
    game = gamesolve.generate("soccer", rows=2, columns=3)
    gaps = {c.round: c.gap for c in gamesolve.solve(game, "learn", iterations=400_000).history}
    assert gaps[400_000] < 0.1 < gaps[10_000]


@pytest.mark.parametrize("algorithm", ["minimax-q", "nash-q"])
@pytest.mark.parametrize("horizon", [None, 3])
def test_the_big_match_is_learned(algorithm, horizon):
    result = gamesolve.solve(big_match(0.5, horizon), "learn", algorithm=algorithm, tol=0.01)
    assert (result.status, result.details["converged"]) == ("solved", True)
    assert result.equilibria[0].payoffs[0] == pytest.approx(0.875 if horizon else 1, abs=0.01)


@pytest.mark.parametrize("schedule", ["rescaled", "polynomial", "harmonic", "constant"])
def test_team_q_finds_the_best_plan(schedule):
    game = gamesolve.generate("stochastic-team", 3, 2, 2, discount=0.5)
    result = gamesolve.solve(game, "learn", schedule=schedule)
    assert result.details["algorithm"] == "team-q"
    assert result.equilibria[0].payoffs == pytest.approx(
        gamesolve.solve(game).equilibria[0].payoffs
    )


@pytest.mark.parametrize(
    ("players", "algorithm"), [(2, "nash-q"), (3, "nash-q"), (3, "independent-q")]
)
def test_the_exploitability_is_the_true_one(players, algorithm):
    arrays = random_arrays(4, 3, players, most_actions=2)
    result = gamesolve.solve(game_of(*arrays), "learn", algorithm=algorithm, iterations=40)
    gains = values_and_gains(*arrays, 0.9, result.to_dict()["equilibria"][0])[1]
    assert result.details["exploitability"] == pytest.approx(gains.max(), abs=1e-9)
    assert (result.exit_code, result.history[-1].round) == (0, 40)


def test_nash_q_mixes_for_three_players():
    stage = bundled("three-pennies")
    game = StochasticGame([stage.numbers], [[1]], 0)
    result = gamesolve.solve(game, "learn", explore=1, max_iterations=200)
    assert gamesolve.verify(stage, result.equilibria[0].strategies).passed


def test_learners_that_cannot_converge_say_so():
    result = gamesolve.solve(big_match(0.9), "learn", algorithm="independent-q", max_iterations=100)
    assert (result.status, result.exit_code, result.details["converged"]) == ("partial", 3, False)
    assert "did not converge" in result.notes[-1]


def test_a_learner_for_another_kind_of_game_is_refused():
    with pytest.raises(gamesolve.NotApplicable, match="minimax-q"):
        gamesolve.solve(big_match(0.9), "learn", algorithm="team-q")


@pytest.mark.parametrize("algorithm", ["minimax-q", "nash-q", "independent-q"])
def test_compiled_and_interpreted_steps_are_identical(algorithm, monkeypatch):
    game = gamesolve.generate("stochastic-zero-sum", 3, 3, 3)
    rule = settings_for(game, algorithm, "polynomial", None, 0.5, 0.1, 0.2).rule

    def play(pauses):
        learners = Learners(game.arena, None, rule, Run(), seed=1)
        for until in pauses:
            while learners.rounds < until:
                learners.advance(until)
        return learners.memory.q

    q_learning.learn.for_work(np.inf)
    compiled = play([200])
    monkeypatch.setattr(q_learning.learn, "compiled", q_learning.learn.interpreted)
    assert np.array_equal(compiled, play([7, 50, 200]))


def test_the_seed_decides_and_the_history_is_written(workspace):
    command = ("learn", "games/big-match.yaml", "--iterations", 30, "--json")
    first = cli(*command, "--history", "history.csv").out
    assert first == cli(*command).out
    assert (
        json.loads(first)["equilibria"] != json.loads(cli(*command, "--seed", 1).out)["equilibria"]
    )
    header, *_, last = Path("history.csv").read_text().splitlines()
    assert (header, last) == ("round,gap", f"30,{json.loads(first)['exploitability']}")


@pytest.mark.parametrize(("players", "horizon"), [(1, None), (2, None), (2, 3), (3, None)])
def test_psro_reaches_an_equilibrium(players, horizon):
    arrays = random_arrays(7, 4, players)
    assert_equilibrium(*arrays, gamesolve.solve(game_of(*arrays, horizon=horizon), "psro"))


def test_psro_reports_the_game_between_its_policies():
    result = gamesolve.solve(big_match(0.9), "psro")
    assert result.details["population_payoffs"][0] == pytest.approx(np.array([[10, 0], [0, 10]]))
    assert result.details["value"] == pytest.approx(5)


def test_psro_with_a_learning_oracle():
    game = gamesolve.generate("stochastic-zero-sum", 4, 3, 3)
    result = gamesolve.solve(game, "psro", oracle="q-learning")
    assert result.details["value"] == pytest.approx(gamesolve.solve(game).details["value"])


@pytest.mark.parametrize(("meta", "converges"), [("uniform", True), ("last", False)])
def test_other_meta_solvers(meta, converges):
    game = StochasticGame([[[1, 0], [0, 2]]], [[1]], 0.5)
    result = gamesolve.solve(game, "psro", meta=meta, iterations=9, tol=0.2)
    assert result.history[-1].gap < result.history[0].gap or not converges
    assert result.details["last_iterate"]["regret"] >= 2


@pytest.mark.parametrize("horizon", [None, 4])
def test_sampled_returns_agree_with_the_values(horizon):
    game = game_of(
        *random_arrays(1, 5, 3), horizon=horizon, sense="cost", start=[0.5, 0.5, 0, 0, 0]
    )
    saved = gamesolve.solve(game).to_dict()
    report = simulate(game, saved, episodes=12_000)
    assert report.consistent
    assert (np.abs(report.means - report.values) < 4 * report.errors).all()
    assert (report.errors < 0.01).all()
    saved["equilibria"][0]["payoffs"][1] += 0.1
    assert not simulate(game, saved, episodes=2_000).consistent


def test_simulate_on_the_command_line(workspace):
    saved = cli("nash", "games/big-match.yaml", "--json").out
    document = json.loads(cli("simulate", "games/big-match.yaml", "-", "--json", stdin=saved).out)
    assert (document["episodes"], document["consistent"]) == (10_000, True)
    assert document["returns"][0]["mean"] == pytest.approx(5, abs=0.15)
    assert cli("simulate", "games/rps.yaml", "-", stdin=saved).code == 2
    assert cli("simulate", "games/big-match.yaml", "-", "--episodes", 0, stdin=saved).code == 2
