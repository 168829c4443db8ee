"""Two cores against one, as whole processes."""

import json

import gamesolve
from tests.benchmarks.harness import Row, command, scratch


def make(size, seed):
    return gamesolve.generate("random", size, size, seed=seed)


def on_cores(cores):
    def contestant(game):
        gamesolve.save(game, path := scratch(f"scale-{cores}.json"))
        return lambda: command("support-enum", path, "--json", "--jobs", cores)

    return contestant


def count(output):
    result = json.loads(output)
    assert result["complete"]
    return len(result["equilibria"])


def one_core(game):
    run = on_cores(1)(game)
    return lambda: count(run())


ROWS = [
    Row(
        "`support-enum --jobs 2`, random 30x30, whole process",
        make=make,
        size=30,
        small=18,
        ours=on_cores(2),
        peers={"gamesolve on one core": one_core},
        summary=count,
        target=1.7,
        timeout=180,
    )
]
