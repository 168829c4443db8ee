import json
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import gamesolve
from gamesolve.formats.reading import pending_games
from gamesolve.workflows import local_workers
from gamesolve.workflows.parallel import ordered_map
from gamesolve.workflows.spreading import Spread, pool_for
from tests.scale_support import die, has_ended, saved_game, start, until
from tests.shell import cli, shell

SCRIPT = """
import sys, gamesolve
print("once")
game = gamesolve.generate("random", 23, 23)
shared = gamesolve.solve(game, "support-enum", jobs=2).to_dict()
print(shared == gamesolve.solve(game, "support-enum").to_dict(), "distributed" in sys.modules)
"""


def test_a_plain_script_needs_no_guard(tmp_path):
    (script := tmp_path / "plain.py").write_text(SCRIPT)
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert run.stdout == "once\nTrue False\n"


@pytest.mark.parametrize("game", ["games/chicken.yaml", "games/three-pennies.yaml"])
def test_a_small_game_starts_no_worker(game, workspace, monkeypatch):
    monkeypatch.setattr(local_workers, "_start", lambda: pytest.fail("a worker started"))
    alone = cli("support-enum", game, "--json")
    assert cli("support-enum", game, "--json", "--jobs", 8) == alone


def busy_workers(process):
    children = psutil.Process(process.pid).children
    return until(lambda: [child for child in children() if child.cpu_times().user > 0.3])


@pytest.mark.parametrize(("copies", "sign"), [(1, "SIGINT"), (2, "SIGINT"), (2, "SIGKILL")])
def test_no_worker_outlives_a_stopped_run(copies, sign, workspace):
    games = [saved_game("g.json", 7, 7, 7)] * copies
    with start("support-enum", *games, "--json", "--jobs", 2) as process:
        workers = busy_workers(process)
        process.send_signal(getattr(signal, sign))
        out, err = process.communicate(timeout=30)
    until(lambda: all(map(has_ended, workers)))
    assert "Traceback" not in err
    if sign == "SIGINT":
        result = json.loads(out)
        assert (process.returncode, result["stopped"]) == (130, "interrupted")


def test_a_time_limit_leaves_no_worker():
    before = set(psutil.Process().children())
    game = gamesolve.generate("random", 7, 7, 7)
    assert gamesolve.solve(game, "support-enum", jobs=2, time_limit=0.7).stopped == "time limit"
    assert set(psutil.Process().children()) <= before


def test_a_dead_worker_in_a_batch_is_an_error_without_a_traceback():
    with pytest.raises(gamesolve.InputError, match="fewer --jobs"), pool_for(Spread(2)) as pool:
        list(ordered_map(die, [1], pool))


def test_a_pickled_game_needs_no_file(workspace):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("2,0\n0,3\n")
    pending = [*pending_games("a.csv"), *pending_games("a.csv", second="b.csv")]
    sent = pickle.dumps([parse for _, parse in pending])
    os.remove("a.csv")
    os.remove("b.csv")
    assert [parse().is_constant_sum for parse in pickle.loads(sent)] == [True, False]


def test_workers_get_what_only_the_parent_can_read(workspace):
    line = "gamesolve nash <(cat games/rps.yaml) missing.yaml games/rps.yaml --json"
    assert shell(f"{line} --jobs 2") == shell(line)


@pytest.mark.parametrize("option", [{"checkpoint": "c"}, {"cluster": " "}, {"jobs": 2}])
def test_a_saved_result_cannot_say_where_to_work(option, workspace):
    saved = json.loads(cli("support-enum", "games/rps.yaml", "--json").out)
    Path("saved.json").write_text(json.dumps(saved | {"options": option}))
    outcome = cli("check", "games/rps.yaml", "saved.json")
    assert (outcome.code, "options include" in outcome.out, Path("c").exists()) == (2, True, False)


@pytest.mark.parametrize("options", [{"jobs": 0}, {"jobs": 1.5}, {"jobs": 2, "cluster": " "}])
def test_bad_options_are_refused(options):
    with pytest.raises(gamesolve.InputError, match="--jobs"):
        gamesolve.solve(gamesolve.generate("random", 2, 2), **options)
