import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from gamesolve.workflows.interrupts import OBSERVER
from tests.shell import BIN, cli, shell


def game_line(name, size=2):
    payoffs = np.random.default_rng(len(name)).integers(0, 100, (2, size, size)).tolist()
    return json.dumps({"name": name, "payoffs": dict(zip("AB", payoffs, strict=True))}) + "\n"


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([BIN / "gamesolve", *map(str, arguments)], text=True, **pipes)


def test_a_bad_game_gets_an_error_line_and_the_rest_go_on(workspace):
    Path("s.jsonl").write_text(game_line("a") + '{"payoffs": [[1], [2, 3]]}\n' + game_line("c"))
    outcome = cli("nash", "s.jsonl", "missing.yaml", "games/pennies.yaml", "--json")
    lines = [json.loads(line) for line in outcome.out.splitlines()]
    assert ["error" in line for line in lines] == [False, True, False, True, False]
    assert "line 2" in lines[1]["error"]
    assert outcome.code == 2


def test_the_exit_code_is_the_worst(workspace):
    files = ["games/three-pennies.yaml", "games/pennies.yaml"]
    assert cli("fp", *files, "--start", "heads", "--max-iterations", 3).code == 3


def test_several_cores_give_the_same_bytes(workspace):
    Path("s.jsonl").write_text("".join(game_line("g" * k, 3) for k in range(1, 120)) + "oops\n")
    alone = cli("nash", "s.jsonl", "--json")
    assert len(alone.out.splitlines()) == 120
    assert shell("gamesolve nash s.jsonl --json --jobs 2 | cat").out == alone.out


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_answer_comes_before_the_next_game_is_sent(jobs):
    with start("nash", "-", "--input-format", "jsonl", "--json", "--jobs", jobs) as process:
        for name in ("first", "second"):
            process.stdin.write(game_line(name))
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["game"]["name"] == name
    assert process.returncode == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(jobs, workspace):
    Path("s.jsonl").write_text(game_line("a") * 3000)
    outcome = shell(f"set -o pipefail; gamesolve nash s.jsonl --json --jobs {jobs} | head -n 1")
    assert (outcome.code, outcome.err, len(outcome.out.splitlines())) == (0, "", 1)


def test_ctrl_c_prints_what_was_found(workspace):
    Path("s.jsonl").write_text(game_line("quick") + game_line("endless", 70))
    cli("support-enum", "s.jsonl", "--max-iterations", 3000)  # so that nothing is left to compile
    with start("support-enum", "s.jsonl", "--json") as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.readline())
    assert process.returncode == 130
    assert (result["status"], result["stopped"], result["complete"]) == (
        "partial",
        "interrupted",
        False,
    )


def test_csv_has_one_header_for_many_games(workspace):
    lines = cli(
        "pure", "games/chicken.yaml", "games/entry.yaml", "--format", "csv"
    ).out.splitlines()
    assert [line.startswith("game,") for line in lines] == [True] + [False] * 8


@pytest.mark.parametrize("target", ["games/rps.yaml", "games/../games/rps.yaml", "link"])
def test_output_never_overwrites_an_input(target, workspace):
    Path("link").symlink_to("games/rps.yaml")
    before = Path("games/rps.yaml").read_bytes()
    outcome = cli("nash", "games/rps.yaml", "-o", target)
    assert (outcome.code, Path("games/rps.yaml").read_bytes()) == (2, before)


def test_output_never_overwrites_redirected_input(workspace):
    assert shell("gamesolve nash - -o games/rps.yaml < games/rps.yaml").code == 2


def test_a_failed_run_leaves_the_old_output_and_no_scraps(workspace):
    Path("out.json").write_text("old")
    assert cli("lp", "games/chicken.yaml", "-o", "out.json").code == 2
    assert Path("out.json").read_text() == "old"
    assert sorted(path.name for path in workspace.iterdir()) == ["games", "out.json"]


def test_an_unwritable_output_is_bad_usage(workspace):
    outcome = cli("nash", "games/rps.yaml", "-o", "no/such/folder.json")
    assert (outcome.code, "cannot write" in outcome.err) == (2, True)


@pytest.mark.parametrize("target", ["games/chicken.yaml", "games/stag-hunt.nfg", "game.json"])
@pytest.mark.parametrize("command", ["nash games/rps.yaml -o", "check games/rps.yaml --junit"])
def test_a_report_never_overwrites_a_game(command, target, workspace):
    cli("games", "rps", "-o", "game.json")
    before = Path(target).read_bytes()
    outcome = cli(*command.split(), target)
    assert (outcome.code, Path(target).read_bytes()) == (2, before)
    assert "would overwrite a game" in outcome.err


def test_a_bundled_game_is_saved_in_the_format_that_the_name_gives(workspace):
    cli("games", "rps", "-o", "game.json")
    assert json.loads(Path("game.json").read_text())["name"] == "Rock-paper-scissors"


def test_verify_never_overwrites_the_second_matrix(workspace):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("2,0\n0,3\n")
    assert cli("verify", "a.csv", "1,1", "--second", "b.csv", "-o", "b.csv").code == 2
    assert Path("b.csv").read_text() == "2,0\n0,3\n"


def test_an_interrupted_run_keeps_both_the_old_output_and_what_was_found(workspace, monkeypatch):
    Path("out.json").write_text("old")
    monkeypatch.setattr(OBSERVER, "interrupted", True)
    outcome = cli("fp", "games/three-pennies.yaml", "-o", "out.json")
    assert (outcome.code, Path("out.json").read_text()) == (130, "old")
    assert json.loads(Path("out.json.interrupted").read_text())["method"] == "fp"
    assert "out.json.interrupted" in outcome.err


def test_output_to_a_descriptor_adds_to_a_log(workspace):
    shell("echo first > log; gamesolve nash games/rps.yaml --format gambit -o /dev/stdout >> log")
    assert Path("log").read_text() == "first\nNE" + ",1/3" * 6 + "\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error_without_a_traceback(workspace):
    outcome = shell("gamesolve nash games/rps.yaml > /dev/full")
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)


@pytest.mark.parametrize(
    "command",
    ["verify games/rps.yaml rock,paper", "check games/rps.yaml games/chicken.expected.json"],
)
def test_a_closed_pipe_does_not_turn_no_into_yes(command, workspace):
    outcome = shell(f"set -o pipefail; gamesolve {command} | true")
    assert (outcome.code, outcome.err) == (1, "")


@pytest.mark.parametrize("command", ["nash games/rps.yaml -o", "check"])
def test_a_path_that_the_system_refuses_is_bad_usage(command, workspace):
    outcome = cli(*command.split(), "a" * 300)
    assert outcome.code == 2
    assert "too long" in outcome.err
