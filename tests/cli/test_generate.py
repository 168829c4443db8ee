import json

import pytest

import gamesolve
from gamesolve.generators import FAMILIES, generate
from tests.shell import cli, shell


def test_the_families_are_listed():
    lines = cli("generate").out.splitlines()
    assert set(FAMILIES) <= {line.split()[0] for line in lines if line}


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_reads_back_exactly(family, workspace):
    sizes = FAMILIES[family].example.split()
    assert cli("generate", family, *sizes, "--seed", "3", "-o", "game.yaml").code == 0
    written, expected = gamesolve.load("game.yaml"), generate(family, *map(int, sizes), seed=3)
    assert written.numbers.equals(expected.numbers)
    assert written.to_dict() == expected.to_dict()


@pytest.mark.parametrize("extension", ["json", "jsonl", "csv", "tsv", "nfg", "npy"])
def test_the_extension_names_the_format(extension, workspace):
    cli("generate", "covariance", "3", "4", "--rho", "-0.9", "-o", f"game.{extension}")
    expected = generate("covariance", 3, 4, rho=-0.9)
    assert gamesolve.load(f"game.{extension}").numbers.equals(expected.numbers)


def test_a_pipe_into_a_solver():
    result = json.loads(shell("gamesolve generate kuhn | gamesolve lp - --json").out)
    assert result["equilibria"][0]["exact"]["payoffs"] == ["-1/18", "1/18"]


def test_count_writes_a_game_for_each_seed():
    lines = cli("generate", "random", "2", "2", "--seed", "5", "--count", "3").out.splitlines()
    written = [list(json.loads(line)["payoffs"].values()) for line in lines]
    assert written == [generate("random", 2, 2, seed=seed).payoffs.tolist() for seed in (5, 6, 7)]


@pytest.mark.parametrize(
    "arguments", ["random 2 2 --count 2", "random 99999 99999", "kuhn --rho 0", "pokr"]
)
def test_a_refusal_leaves_the_output_file_alone(arguments, workspace):
    (workspace / "game.yaml").write_text("mine")
    outcome = cli("generate", *arguments.split(), "-o", "game.yaml")
    assert (outcome.code, (workspace / "game.yaml").read_text()) == (2, "mine")
