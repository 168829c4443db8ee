"""What every structure command must do: be checked, be stopped, and stay short."""

import json
from fractions import Fraction

import numpy as np
import pytest

from gamesolve import Game, solve
from gamesolve.model.run import Observer
from gamesolve.output.rendering import Style, render
from gamesolve.solvers.structure import COMMANDS
from tests.shell import cli
from tests.structure_reference import game_of

NAMES = ["info", *(command.name for command in COMMANDS)]


def options(name):
    return {"against": "uniform"} if name == "best-response" else {}


@pytest.mark.parametrize("name", NAMES)
def test_check_passes_a_saved_answer_and_fails_it_for_another_game(name, workspace):
    game = workspace / "game.yaml"
    game.write_text("table: [[[3, 3], [0, 4]], [[4, 0], [1, 1]]]")
    flags = [f"--{option}={value}" for option, value in options(name).items()]
    assert cli(name, game, *flags, "-o", "saved.json").code == 0
    assert cli("check", game, "saved.json").code == 0
    game.write_text("table: [[[3, 3], [2, 4]], [[4, 0], [1, 1]]]")
    assert cli("check", game, "saved.json").code == 1


@pytest.mark.parametrize("name", NAMES)
def test_an_interrupted_command_says_that_it_is_partial(name):
    game = Game(np.random.default_rng(0).integers(99, size=(2, 30, 30)))
    report = solve(game, name, observer=Observer(interrupted=True), **options(name))
    assert (report.exit_code, report.to_dict()["status"]) == (130, "partial")
    assert "nterrupted" in render(report, Style())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("shape", [(300,), (1, 300), (120, 3), (7, 7, 7)])
def test_large_games_give_short_tables_and_valid_json(name, shape):
    common = np.random.default_rng(0).integers(1, 9, size=shape)
    report = solve(game_of([common] * len(shape)), name, **options(name))
    lines = render(report, Style()).splitlines()
    assert len(lines) < 60
    assert max(map(len, lines)) <= 80
    assert json.loads(render(report, Style("json")))["status"] == "solved"
    assert render(report, Style("csv")).count("\n") > 1


def test_csv_is_whole_where_the_table_is_cut_short():
    def lines(name, **options):
        ladder = Game([np.arange(40) / 4], players=["Me"], name="g")
        return render(solve(ladder, name, **options), Style("csv")).splitlines()[1:]

    assert [line.split(",")[3:5] for line in lines("dominance")] == [
        [f"{k}", "strict" if k < 40 else "none"] for k in range(1, 41)
    ]
    assert lines("potential") == [f"g,{k + 1},{k / 4},{Fraction(k, 4)},,,," for k in range(40)]
    responses = lines("best-response", against="uniform")
    assert (len(responses), responses[-1]) == (40, "g,Me,40,True,9.75,39/4")
    cycle = render(solve(Game([[1, -1], [-1, 1]]), "potential"), Style("csv"))
    assert cycle.splitlines()[1] == 'game,"1, 1",,,Column,2,2.0,2'


def test_large_totals_fit_the_width():
    report = solve(Game(10**15 * np.array([[[3, 0], [4, 1]], [[3, 4], [0, 1]]])), "poa")
    assert max(map(len, render(report, Style()).splitlines())) <= 80
