import json
import subprocess
import sys

import jsonschema
import pytest

import gamesolve
from gamesolve.cli.app import build_app
from gamesolve.workflows.commands import COMMANDS
from tests.shell import cli, shell
from tests.support import GAMES, bundled

REGISTERED = {info.name: info for info in build_app([]).registered_commands}


def examples(name):
    return [line[2:] for line in REGISTERED[name].epilog.splitlines() if line.startswith("$ ")]


@pytest.mark.parametrize("name", REGISTERED)
def test_help_gives_examples_that_run(name, workspace):
    assert f"gamesolve {name}" in cli(name, "--help").out
    for example in examples(name):
        outcome = shell(example.replace(r"\[", "["))
        assert outcome.code in (0, 3), f"{example}\n{outcome.err}"


@pytest.mark.parametrize("name", COMMANDS)
def test_json_is_repeatable_and_fits_the_schema(name, workspace):
    plain = next(
        line for line in examples(name) if line.startswith(f"gamesolve {name} ") and "|" not in line
    )
    first, second = (shell(f"{plain} --json --trace").out for _ in range(2))
    assert first == second
    jsonschema.validate(json.loads(first), json.loads(cli("schema", "result").out))


def test_the_schema_covers_errors_and_verdicts_and_refuses_nonsense(workspace):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema", "result").out))
    good, error = map(
        json.loads, cli("nash", "games/rps.yaml", "no.yaml", "--json").out.splitlines()
    )
    validator.validate(error)
    validator.validate(json.loads(cli("verify", "games/rps.yaml", "rock", "--json").out))
    good["equilibria"][0]["exact"]["payoffs"] = [0.5]
    assert not validator.is_valid(good)


def test_the_python_api_gives_the_same_json():
    printed = json.loads(cli("lp", GAMES / "rps.yaml", "--float", "--json").out)
    assert gamesolve.solve(bundled("rps"), "lp", exact=False).to_dict() == printed
    assert printed["options"] == {"tol": 1e-9, "seed": 0, "exact": False}


def test_times_appear_only_when_asked_for():
    assert "seconds" not in gamesolve.solve(bundled("rps")).stats
    assert gamesolve.solve(bundled("rps"), timing=True).stats["seconds"] > 0


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("nsah", {}, "Use 'nash'"),
        ("lemke-howson", {"lable": 1}, "Use 'label'"),
        ("fp", {"iterations": 2.5}, "whole number"),
        ("nash", {"tol": float("nan")}, "finite"),
        ("nash", {"time_limit": 0}, "more than 0"),
    ],
)
def test_bad_calls_name_the_fix(method, options, message):
    with pytest.raises(gamesolve.InputError, match=message):
        gamesolve.solve(bundled("rps"), method, **options)


def test_an_option_for_another_form_of_game_is_named_as_typed():
    outcome = cli("nash", GAMES / "big-match.yaml", "--all")
    assert (outcome.code, "--all is not for stochastic games" in outcome.err) == (2, True)


def test_a_bundled_game_is_printed_but_never_stands_in_for_a_missing_file(workspace):
    assert cli("games", "rps").out == (GAMES / "rps.yaml").read_text()
    assert "bach-stravinsky" in cli("games").out
    assert cli("nash", "rps").code == cli("nash", "rps.yaml").code == 2


def test_small_jobs_import_no_heavy_library(workspace):
    program = """
import sys
from tests.shell import cli
for method in "nash lp lemke-howson support-enum fp do mwu ce cce".split():
    assert cli(method, "games/rps.yaml").code == 0
print(*{"numba", "scipy", "rich", "matplotlib"} & sys.modules.keys())
"""
    environment = {"PYTHONPATH": str(GAMES.parent)}
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, env=environment
    )
    assert (run.returncode, run.stdout.strip()) == (0, ""), run.stderr


def test_the_shell_completes_commands_and_options():
    line = "_GAMESOLVE_COMPLETE=complete_bash COMP_WORDS='gamesolve {}' COMP_CWORD={} gamesolve"
    assert shell(line.format("lemke", 1)).out.split() == ["lemke-howson"]
    assert shell(line.format("lemke-howson --lab", 2)).out.split() == ["--label"]
