import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from gamesolve import Game, InputError, solve, verify
from tests.shell import cli
from tests.support import bundled


def test_a_typed_profile_gets_each_players_regret_and_best_deviation(workspace):
    outcome = cli("verify", "games/rps.yaml", "rock", "1/2,1/2,0", "--json")
    players = json.loads(outcome.out)["claims"][0]["players"]
    assert outcome.code == 1
    assert [(p["exact"]["regret"], p["deviation"]) for p in players] == [
        ("1", "paper"),
        ("1/2", "paper"),
    ]


def test_an_equilibrium_passes(workspace):
    assert cli("verify", "games/bach-stravinsky.yaml", "2/3,1/3; 1/3,2/3").code == 0


def test_the_tolerance_decides_near_misses():
    game = bundled("bach-stravinsky")
    assert not verify(game, "0.667,0.333; 0.333,0.667").passed
    assert verify(game, "0.667,0.333; 0.333,0.667", tol=1e-3).passed


def test_a_cce_need_not_be_a_ce():
    diagonal = np.eye(3, dtype=int) * Fraction(1, 3)
    assert verify(bundled("rps"), diagonal, concept="cce").passed
    verdict = verify(bundled("rps"), diagonal, concept="ce")
    row = verdict.judgements[0].players[0]
    assert (verdict.passed, row.regret) == (False, 1)
    assert row.deviation == {"rock": "paper", "paper": "scissors", "scissors": "rock"}


def test_correlated_play_is_no_nash_equilibrium_even_if_its_marginals_are():
    game = bundled("traffic-light")
    saved = solve(game, "ce").to_dict()
    assert verify(game, saved).passed
    assert "correlated" in verify(game, saved, concept="nash").judgements[0].objection


@pytest.mark.parametrize("method", ["nash", "lp", "do", "fp", "mwu", "ce", "cce"])
def test_saved_results_verify_at_their_recorded_tolerance(method, workspace):
    assert cli(method, "games/pennies.yaml", "-o", "saved.json").code == 0
    assert cli("verify", "games/pennies.yaml", "saved.json").code == 0


def test_a_result_is_judged_against_the_game_and_not_by_its_own_word(workspace):
    cli("nash", "games/chicken.yaml", "-o", "saved.json")
    assert cli("verify", "games/coordination.yaml", "saved.json").code == 1


def test_a_result_follows_reordered_actions():
    game = bundled("three-by-two")
    assert verify(game.restricted([[2, 0, 1], [1, 0]]), solve(game, "nash")).passed


def test_fractions_too_long_for_python_to_print_survive_saving():
    huge = 10**250
    diagonal = np.diag([Fraction(huge + k, huge - 7 * k) for k in range(40)])
    game = Game(diagonal)
    saved = json.loads(json.dumps(solve(game, "lp", exact=True).to_dict()))
    assert len(saved["equilibria"][0]["exact"]["payoffs"][0]) > 10_000
    assert verify(game, saved, tol=0).passed


@pytest.mark.parametrize(
    "entry",
    [
        {},
        7,
        {"strategies": [[1, 0]]},
        {"strategies": [[1, 0], [0.5, 0.4]]},
        {"strategies": [[1, 0], [2, -1]]},
        {"strategies": [[1, 0], ["a", "b"]]},
        {"strategies": [[1, 0], [1, 0]], "exact": {"strategies": [["0", "1"], ["1", "0"]]}},
        {"distribution": [{"actions": ["no", "such"], "probability": 1}]},
    ],
)
def test_a_damaged_result_is_bad_input(entry):
    with pytest.raises(InputError):
        verify(bundled("chicken"), {"equilibria": [entry]})


@pytest.mark.parametrize(
    "content", ["", "[1]", '{"equilibria": []}', '{"schema": 2, "method": "x"}']
)
def test_a_file_that_is_no_usable_result_is_named(content, workspace):
    Path("saved.json").write_text(content)
    outcome = cli("verify", "games/rps.yaml", "saved.json")
    assert outcome.code == 2
    assert outcome.err.startswith("error: saved.json")


@pytest.mark.parametrize(("line", "code"), [("NE,2/3,1/3,0,1/3,2/3", 0), ("NE,1,0,0,1,0", 1)])
def test_a_line_of_gambit_is_a_profile(line, code, workspace):
    assert cli("verify", "games/three-by-two.yaml", line).code == code
