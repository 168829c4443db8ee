"""Against a real scheduler and workers, which listen on 127.0.0.1 alone."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

import gamesolve
from gamesolve.workflows import cluster as cluster_module
from tests.scale_support import saved_game, start, until
from tests.shell import cli

distributed = pytest.importorskip("distributed")

# Each ends itself after two minutes, should the tests be killed.
NODE = """
import asyncio, sys, distributed
async def serve():
    quiet = dict(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0")
    if sys.argv[1:]:
        node = distributed.Worker(sys.argv[1], nthreads=1, local_directory=".", **quiet)
    else:
        node = distributed.Scheduler(**quiet)
    async with node:
        print(node.address, flush=True)
        await asyncio.sleep(120)
asyncio.run(serve())
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The nodes run in a folder of their own, where the client's relative paths lead nowhere."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as cleanup:

        def node(*scheduler):
            process = subprocess.Popen(
                [sys.executable, "-c", NODE, *scheduler],
                cwd=folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
            return process

        scheduler = node()
        address = scheduler.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        workers = {w.stdout.readline().strip(): w for w in [node(address), node(address)]}
        client = cleanup.enter_context(distributed.Client(address, set_as_default=False))
        yield SimpleNamespace(address=address, client=client, workers=workers, scheduler=scheduler)


def busy(cluster):
    return [worker for worker, tasks in cluster.client.processing().items() if tasks]


def test_a_batch_gives_the_same_bytes(cluster, workspace):
    cli("generate", "random", 3, 3, "--count", 30, "-o", "s.jsonl")
    batch = ["nash", "games/rps.yaml", "missing.yaml", "s.jsonl", "games/stag-hunt.nfg", "--json"]
    assert cli(*batch, "--cluster", cluster.address) == cli(*batch)


def test_a_second_matrix_travels_too(cluster, workspace):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("2,0\n0,3\n")
    batch = ["nash", "a.csv", "a.csv", "--second", workspace / "b.csv", "--json"]
    assert cli(*batch, "--cluster", cluster.address) == cli(*batch)


def test_check_solves_there_and_keeps_files_here(cluster, workspace):
    Path("own").mkdir()
    games = [saved_game(f"own/{k}.json", 3, 3, seed=k) for k in range(3)]
    assert cli("check", games[0], "--update", "--cluster", cluster.address).code == 0
    cli("nash", games[0], "-o", "own/1.expected.json")
    outcome = cli("check", "own", "--cluster", cluster.address)
    assert (outcome.code, outcome) == (1, cli("check", "own"))


def test_ctrl_c_brings_back_what_was_found_and_frees_the_workers(cluster, workspace):
    game = saved_game("g.json", 7, 7, 7)
    with start("support-enum", game, game, "--json", "--cluster", cluster.address) as process:
        until(lambda: len(busy(cluster)) == 2)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=30)
    assert (process.returncode, json.loads(out)["stopped"]) == (130, "interrupted")
    until(
        lambda: (
            not any(cluster.client.run(lambda dask_worker: len(dask_worker.active_keys)).values())
        )
    )


def test_a_worker_killed_in_the_middle_costs_nothing(cluster, workspace):
    search = ["support-enum", saved_game("g.json", 23, 23), "--json"]
    with start(*search, "--cluster", cluster.address) as process:
        cluster.workers[until(lambda: busy(cluster))[0]].kill()
        out, _ = process.communicate(timeout=60)
    assert (process.returncode, out) == (0, cli(*search).out)


def test_python_sends_a_game_of_three_players(cluster):
    game = gamesolve.generate("random", 5, 4, 4)
    with distributed.get_task_stream(cluster.client) as stream:
        shared = gamesolve.solve(game, "nash", all=True, cluster=cluster.address)
    assert shared.to_dict() == gamesolve.solve(game, "nash", all=True).to_dict()
    assert stream.data


def test_a_lost_scheduler_is_an_error_without_a_traceback(cluster, workspace):
    """The last test that can use the cluster."""
    game = saved_game("g.json", 7, 7, 7)
    with start("support-enum", game, game, "--cluster", cluster.address) as process:
        until(lambda: busy(cluster))
        cluster.client.close()
        cluster.scheduler.kill()
        _, err = process.communicate(timeout=30)
    assert (process.returncode, err.count("\n"), "has gone" in err) == (2, 1, True)


def test_a_silent_address_is_bad_input(workspace, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        outcome = cli(
            "nash", "games/rps.yaml", "--cluster", "{}:{}".format(*reserved.getsockname())
        )
    assert (outcome.code, "no scheduler answers" in outcome.err) == (2, True)


def test_the_missing_extra_is_named(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("nash", "games/rps.yaml", "--cluster", " ")
    assert (outcome.code, "gamesolve[cluster]" in outcome.err) == (2, True)
